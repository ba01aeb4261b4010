#!/usr/bin/env bash
# Builds the archives of a release for Linux, macOS and Windows, and a file of their checksums.
# usage: release.sh VERSION [FOLDER]
# The default folder is dist. It needs go, tar and zip.
set -euo pipefail
[[ ${1:-} =~ ^v[0-9][0-9A-Za-z.+-]*$ ]] || { echo "usage: ${0##*/} VERSION [FOLDER], such as ${0##*/} v1.0.0" >&2 && exit 2; }
version=$1 CDPATH=
mkdir -p -- "${2:-dist}"
folder=$(cd -- "${2:-dist}" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cd "$(dirname "$0")/.."

for target in {linux,darwin,windows}/{amd64,arm64}; do
  name=vmpack-$version-${target/\//-}
  mkdir "$stage/$name"
  CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} go build -trimpath \
    -ldflags "-s -w -X github.com/vmpack/vmpack/internal/cli.release=$version" -o "$stage/$name/" .
  cp -R README.md CHANGELOG.md LICENSE docs instances "$stage/$name"
  if [[ $target == windows/* ]]; then
    (cd "$stage" && zip -qr "$name.zip" "$name")
  else
    COPYFILE_DISABLE=1 tar -C "$stage" -czf "$stage/$name.tar.gz" "$name"
  fi
done

cd "$stage"
checksum=(sha256sum)
command -v sha256sum >/dev/null || checksum=(shasum -a 256)
"${checksum[@]}" -- *.tar.gz *.zip >SHA256SUMS
mv -- *.tar.gz *.zip SHA256SUMS "$folder"
cat "$folder/SHA256SUMS"
