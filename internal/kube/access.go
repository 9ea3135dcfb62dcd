package kube

import (
	"context"
	"net/http"

	authorizationv1 "k8s.io/api/authorization/v1"
)

// Allows asks the server whether this client may make such a request.
func (c *Client) Allows(ctx context.Context, request authorizationv1.ResourceAttributes) (bool, error) {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &request}}
	err := c.do(ctx, c.policies.review, func(ctx context.Context) error {
		return c.request(http.MethodPost).AbsPath(pathOf(authorizationv1.SchemeGroupVersion), "selfsubjectaccessreviews").Body(review).Do(ctx).Into(review)
	})
	return review.Status.Allowed, err
}
