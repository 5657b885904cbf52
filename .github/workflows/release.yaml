# A tag such as v1.2.3 tests everything, tries the image under Helm and Compose, and publishes the image, the chart and
# the package. Started by hand, it only tests. The variable REGISTRY and the secrets REGISTRY_USER and REGISTRY_PASSWORD
# choose another registry than GitHub's own.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yaml

  containers:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        way: [helm, compose]
    env:
      SLUICE_SERVER: http://127.0.0.1:7584
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24, package-manager-cache: false }
      - uses: helm/kind-action@v1
        with: { cluster_name: kind }
      - name: Put the command on PATH
        run: ./sluice --version && echo "$PWD" >> "$GITHUB_PATH"

      - name: Install with Helm
        if: matrix.way == 'helm'
        run: |
          docker build --file infra/Dockerfile --tag sluice:candidate .
          kind load docker-image sluice:candidate
          kubectl create namespace sluice
          kubectl label namespace sluice pod-security.kubernetes.io/enforce=restricted
          helm install sluice infra/helm/sluice -n sluice --set image.tag=candidate \
            --set defaults.replicas=1 --wait --timeout 10m
          helm upgrade sluice infra/helm/sluice -n sluice --set image.tag=candidate --wait --timeout 10m
          kubectl -n sluice port-forward service/sluice-promotion-gate 7584:8080 > /dev/null &

      - name: Start with Compose
        if: matrix.way == 'compose'
        run: |
          kubectl create -f infra/helm/sluice/definitions
          kind get kubeconfig --internal > "$RUNNER_TEMP/kubeconfig"
          for name in NATS_PASSWORD {OWNER,GATE,AUDIT}_DATABASE_PASSWORD RUNNER_KEY AUDIT_TOKEN; do
            echo "SLUICE_$name=$(openssl rand -hex 24)"
          done > .env
          echo "SLUICE_KUBECONFIG=$RUNNER_TEMP/kubeconfig" >> .env
          echo 'networks: { default: { name: kind, external: true } }' > docker-compose.override.yml
          docker compose build
          docker compose --profile gitops up --wait --wait-timeout 300

      - name: Carry a release through its gate
        run: test/package/release.sh

      - name: Show what went wrong
        if: failure()
        run: |
          if [ -f .env ]; then docker compose --profile gitops logs --tail 100; fi
          kubectl get pods,events --all-namespaces
          kubectl -n sluice logs --selector app.kubernetes.io/name=sluice --prefix --tail 100

  publish:
    if: github.event_name == 'push'
    needs: [test, containers]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: write
      packages: write
    env:
      REGISTRY: ${{ vars.REGISTRY || 'ghcr.io' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24, package-manager-cache: false }
      - name: Name the release
        id: names
        run: |
          version=$(node --print 'require("./package.json").version')
          if [ "v$version" != "$GITHUB_REF_NAME" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but package.json says $version."
            exit 1
          fi
          echo "version=$version" >> "$GITHUB_OUTPUT"
          echo "image=$REGISTRY/${GITHUB_REPOSITORY,,}" >> "$GITHUB_OUTPUT"
      - name: Pack the command
        run: mkdir "$RUNNER_TEMP/release" && npm pack --pack-destination "$RUNNER_TEMP/release"

      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ${{ env.REGISTRY }}
          username: ${{ secrets.REGISTRY_USER || github.actor }}
          password: ${{ secrets.REGISTRY_PASSWORD || github.token }}
      - uses: docker/build-push-action@v6
        with:
          context: .
          file: infra/Dockerfile
          platforms: linux/amd64,linux/arm64
          tags: ${{ steps.names.outputs.image }}:${{ steps.names.outputs.version }}
          labels: org.opencontainers.image.source=${{ github.server_url }}/${{ github.repository }}
          sbom: true
          push: true

      - name: Publish the chart and the release
        env:
          IMAGE: ${{ steps.names.outputs.image }}
          GH_TOKEN: ${{ github.token }}
        run: |
          sed -i "s|^  repository: sluice$|  repository: $IMAGE|" infra/helm/sluice/values.yaml
          helm package infra/helm/sluice --destination "$RUNNER_TEMP/chart"
          helm push "$RUNNER_TEMP"/chart/*.tgz "oci://$IMAGE/charts"
          cp "$RUNNER_TEMP"/chart/*.tgz "$RUNNER_TEMP/release/sluice-chart-${GITHUB_REF_NAME#v}.tgz"
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes "$RUNNER_TEMP"/release/*
