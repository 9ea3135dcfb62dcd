# A CatalogSource of the Operator Lifecycle Manager, whose pods only serve a catalog.
#
# The operator keeps no result in a pod, and creates a new one when the old one
# is gone. A catalog never finishes. Read in
# operator-framework/operator-lifecycle-manager, for the API v1alpha1.
version: 1
owners:
  - kind: CatalogSource.operators.coreos.com
    resource: catalogsources
    needsPods: never
