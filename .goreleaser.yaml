# Run it with "make dist", which sets VERSION and DOWNLOAD_URL, and fills in the targets.
# It only builds: .github/workflows/release.yaml publishes.
version: 2
project_name: podsweep

snapshot:
  # The krew manifest puts a v before this.
  version_template: '{{ trimprefix .Env.VERSION "v" }}'

builds:
  - env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Env.VERSION }}"]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64]

archives:
  - id: archives
    name_template: podsweep_{{ .Env.VERSION }}_{{ .Os }}_{{ .Arch }}
    files: [LICENSE, README.md, CONTRIBUTING.md, rules.example.yaml, rules/rules.schema.json, docs, manifests]

checksum:
  name_template: checksums.txt
  ids: [archives]

sboms:
  - artifacts: archive
    args: [$artifact, --output, spdx-json=$document]
    env: [SYFT_CHECK_FOR_APP_UPDATE=false]

krews:
  - url_template: "{{ .Env.DOWNLOAD_URL }}/{{ .ArtifactName }}"
    short_description: Find and remove leaked pods and Jobs
    description: |
      Removes the pods that nothing else will, and never one that is still needed.
      Start with "kubectl podsweep survey", which changes nothing.
    skip_upload: true

release:
  disable: true
