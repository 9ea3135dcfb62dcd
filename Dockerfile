# Any image with Go and CA certificates will do as the builder.
ARG GO_IMAGE=golang:1.26

# The builder runs on the build machine's platform, and cross-compiles.
FROM --platform=$BUILDPLATFORM ${GO_IMAGE} AS build
WORKDIR /src
COPY . .
ARG TARGETOS=linux
ARG TARGETARCH
ARG VERSION=devel
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /podsweep .

FROM scratch
# For a Pushgateway or an API server with a public certificate.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /podsweep /podsweep
USER 65532:65532
ENTRYPOINT ["/podsweep"]
CMD ["run"]
