---
# Ordering and references. The ConfigMap shop-client ends up with region=eu-north and origin=shop-locale,
# shop-mirror with all the data of shop-locale, and the Secret shop-token-copy with the value of shop-token.
apiVersion: smith.atlassian.com/v1
kind: Bundle
metadata:
  name: shop-config
spec:
  resources:
  # Listed first on purpose: the references decide the order, not the list.
  - name: client
    references:
    - name: region
      resource: settings
      path: data.region
    - name: settingsName
      resource: settings
      path: metadata.name
    - resource: token # no name: ordering only
    spec:
      object:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: shop-client
        data:
          region: "!{region}"
          origin: "!{settingsName}"
  - name: settings
    spec:
      object:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: shop-locale
        data:
          region: eu-north
          currency: SEK
  - name: mirror
    references:
    - name: allSettings
      resource: settings
      path: data
    spec:
      object:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: shop-mirror
        data: "!{allSettings}" # the value keeps its type: a map
  - name: token
    spec:
      object:
        apiVersion: v1
        kind: Secret
        metadata:
          name: shop-token
        type: Opaque
        stringData:
          token: example-only
  - name: token-copy
    references:
    - name: encodedToken
      resource: token
      path: data.token # arrives base64-encoded, so it belongs under data
    spec:
      object:
        apiVersion: v1
        kind: Secret
        metadata:
          name: shop-token-copy
        type: Opaque
        data:
          token: "!{encodedToken}"
