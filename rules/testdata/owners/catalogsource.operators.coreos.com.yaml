apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
notController: true
resource: catalogsources
needsPods: never
cases:
  - name: in-service
    status: {connectionState: {lastObservedState: READY}}
