apiVersion: longhorn.io/v1beta2
kind: BackingImageManager
resource: backingimagemanagers
needsPods: never
cases:
  - name: in-service
    status: {currentState: error}
