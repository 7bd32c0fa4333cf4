"""The shapes of `config` and `service-settings`. Sections that Spinnaker gets unchanged are checked lightly."""

from __future__ import annotations

from ...kube.objects import Obj
from .catalog import CANARY_INTEGRATIONS, CI_SYSTEMS, PROVIDERS, SERVICES, STORES
from .shapes import ANY, Choice, Either, MapOf, Open, fields

_MAP = MapOf(ANY)
_TEXTS = MapOf(str)
_SWITCH = {"enabled": bool}
_SECTION = Open(_SWITCH)
_ENV = MapOf(Either({"value": str, "valueFrom": _MAP}, str))
_AWS_KEYS = {"accessKeyId": str, "secretAccessKey": str}
_ANY_ACCOUNT = {"name": str} | fields("environment permissions providerVersion requiredGroupMembership")

KUBERNETES_ACCOUNT = (
    _ANY_ACCOUNT
    | {"kubeconfigFile": str, "kubeconfigContents": str, "serviceAccount": bool}
    | {"namespaces": [str], "omitNamespaces": [str]}
    | fields(
        "cacheAllApplicationRelationships cacheIntervalSeconds cacheThreads cachingPolicies checkPermissionsOnStartup "
        "cluster configureImagePullSecrets context customResources debug dockerRegistries kinds "
        "kubectlExecutable kubectlPath "
        "kubectlRequestTimeoutSeconds liveManifestCalls metrics namingStrategy oAuthScopes oAuthServiceAccount "
        "oauthScopes omitKinds onlySpinnakerManaged rawResourcesEndpointConfig skin user"
    )
)
_DOCKER_ACCOUNT = _ANY_ACCOUNT | fields(
    "address cacheIntervalSeconds cacheThreads clientTimeoutMillis dockerconfigFile email "
    "helmOciRepositories insecureRegistry "
    "paginateSize password passwordCommand passwordFile repositories repositoriesRegex sortTagsByDate trackDigests "
    "username"
)
_HOOK = Open({"notificationTargetARN": str, "roleARN": str, "defaultResult": str, "heartbeatTimeout": int})
_PROVIDER = _SWITCH | {
    "primaryAccount": str,
    "accounts": [Open({"name": str, "regions": [ANY]})],
    "bakeryDefaults": Open({"baseImages": [_MAP]}),
}
PROVIDER_SECTIONS: Obj = dict.fromkeys(PROVIDERS, Open(_PROVIDER)) | {
    "aws": Open(
        _PROVIDER | _AWS_KEYS | {"accounts": [Open({"name": str, "regions": [ANY], "lifecycleHooks": [_HOOK]})]}
    ),
    "cloudfoundry": Open(_PROVIDER | {"accounts": [Open({"name": str, "api": str, "apiHost": str})]}),
    "dockerRegistry": _PROVIDER | {"accounts": [_DOCKER_ACCOUNT]},
    "kubernetes": _PROVIDER | {"accounts": [KUBERNETES_ACCOUNT]},
}

_SIDECAR = {
    "name": str,
    "dockerImage": str,
    "port": int,
    "env": Either(_ENV, [{"name": str, "value": str, "valueFrom": _MAP}]),
    "command": [str],
    "args": [str],
    "securityContext": _MAP,
    "mountPath": str,
    "configMapVolumeMounts": [{"configMapName": str, "mountPath": str}],
    "secretVolumeMounts": [{"secretName": str, "mountPath": str}],
}
_DEPLOYMENTS = [f"spin-{name}" for name in SERVICES]
_PLACED = {*_DEPLOYMENTS, *(entry.base for entry in SERVICES.values())}
_ENVIRONMENT = {
    "accountName": str,
    "affinity": MapOf(_MAP, _PLACED),
    "bootstrapOnly": bool,
    "customSizing": MapOf({"replicas": int, "requests": _TEXTS, "limits": _TEXTS}, [*_DEPLOYMENTS, *SERVICES]),
    "haServices": {
        "clouddriver": _SWITCH
        | {"disableClouddriverRoDeck": bool}
        | dict.fromkeys(("redisMasterEndpoint", "redisSlaveEndpoint", "redisSlaveDeckEndpoint"), str),
        "echo": _SWITCH,
    },
    "hostAliases": MapOf([_MAP], _PLACED),
    "imageVariant": str,
    "initContainers": MapOf([Open({"name": str, "env": [_MAP], "volumeMounts": [_MAP]})], _PLACED),
    "livenessProbeConfig": _SWITCH | {"initialDelaySeconds": int},
    "sidecars": MapOf([_SIDECAR], _PLACED),
    "tolerations": MapOf([_MAP], _PLACED),
} | fields("consul gitConfig location nodeSelectors size type updateVersions vault")

_AUTHN = _SWITCH | {
    "oauth2": _SWITCH
    | {
        "provider": Choice(("AZURE", "GITHUB", "GOOGLE", "ORACLE", "OTHER")),
        "issuerUri": str,
        "jwkSetUri": str,
        "providerRequirements": {"type": str, "organization": str},
        "client": {"scope": str, "preEstablishedRedirectUri": str, "clientAuthenticationMethod": str}
        | fields("accessTokenUri clientAuthenticationScheme clientId clientSecret useCurrentUri userAuthorizationUri"),
        "resource": Open({"userInfoUri": str}),
        "userInfoMapping": _TEXTS,
        "userInfoRequirements": _MAP,
    },
    "saml": _SWITCH
    | dict.fromkeys(("keyStore", "metadataLocal", "metadataRemote", "serviceAddress"), str)
    | {"signRequests": bool, "signingCredentials": [{"privateKeyLocation": str, "certificateLocation": str}]}
    | fields("requiredRoles")
    | fields("issuerId keyStoreAliasName keyStorePassword signatureDigest userAttributeMapping"),
    "ldap": _SWITCH
    | fields("groupSearchBase managerDn managerPassword url userDnPattern userSearchBase userSearchFilter"),
    "iap": _SWITCH | fields("audience iapVerifyKeyUrl issuerId jwtHeader"),
    "x509": _SWITCH | fields("requiredRoles roleOid subjectPrincipalRegex"),
}
DECK_TLS_FIELDS = ("sslCertificateFile", "sslCertificateKeyFile", "sslCACertificateFile", "sslCertificatePassphrase")
_SECURITY = {
    "apiSecurity": {"overrideBaseUrl": str, "corsAccessPattern": str, "ssl": _SECTION},
    "uiSecurity": {"overrideBaseUrl": str, "ssl": _SWITCH | dict.fromkeys(DECK_TLS_FIELDS, str)},
    "authn": _AUTHN,
    "authz": _SWITCH
    | {"groupMembership": {"service": str} | dict.fromkeys(("file", "github", "google", "ldap"), _MAP)},
}

_ARTIFACT_KINDS = ("bitbucket", "gcs", "github", "gitlab", "gitrepo", "helm", "http", "maven", "oracle", "s3")
_FEATURES = (
    "artifacts artifactsRewrite auth chaos entityTags fiat gremlin infrastructureStages jobs "
    "managedPipelineTemplatesV2UI mineCanary pipelineTemplates travis wercker"
)
_INTEGRATION = _SWITCH | {
    "name": Choice(CANARY_INTEGRATIONS),
    "accounts": [Open(_AWS_KEYS)],
    "metadataCachingIntervalMS": int,
    **dict.fromkeys(("gcsEnabled", "s3Enabled", "stackdriverEnabled"), bool),
}

_SQL_ACCOUNT = {"user": str, "password": str}
_DATABASE = _SQL_ACCOUNT | {
    "jdbcUrl": str,
    "dialect": Choice(("MARIADB", "MYSQL", "POSTGRES")),
    "migration": _SQL_ACCOUNT | {"jdbcUrl": str},
}

CONFIG: Obj = {
    "artifacts": dict.fromkeys(_ARTIFACT_KINDS, Open(_SWITCH | {"accounts": [_MAP]})) | {"templates": [_MAP]},
    "canary": {"serviceIntegrations": [_INTEGRATION]}
    | dict.fromkeys(
        ("enabled", "reduxLoggerEnabled", "showAllConfigsEnabled", "stagesEnabled", "templatesEnabled"), bool
    )
    | fields("atlasWebComponentsUrl defaultJudge defaultMetricsAccount defaultMetricsStore defaultStorageAccount"),
    "ci": dict.fromkeys(CI_SYSTEMS, _SECTION),
    "deploymentEnvironment": _ENVIRONMENT,
    "features": dict.fromkeys(_FEATURES.split(), bool),
    "metricStores": dict.fromkeys(("datadog", "newrelic", "prometheus", "stackdriver"), _SECTION)
    | {"enabled": bool, "period": int},
    "notifications": dict.fromkeys(("github-status", "slack", "twilio"), _SECTION),
    "persistentStorage": {
        "persistentStoreType": Choice((*STORES, "sql")),
        "azs": fields("storageAccountKey storageAccountName storageContainerName"),
        "gcs": fields("bucket bucketLocation jsonPath project rootFolder"),
        "oracle": _MAP,
        "redis": {"host": str, "port": int},
        "s3": _AWS_KEYS | fields("bucket endpoint pathStyleAccess region rootFolder serverSideEncryption versioning"),
        "sql": _DATABASE | dict.fromkeys(("clouddriver", "orca"), _SWITCH | _DATABASE),
    },
    "providers": PROVIDER_SECTIONS,
    "pubsub": _SWITCH | {"google": _SECTION},
    "repository": dict.fromkeys(("artifactory", "nexus"), _SECTION),
    "security": _SECURITY,
    "spinnaker": {"extensibility": {"plugins": MapOf(_MAP), "repositories": MapOf(_MAP)}},
    "stats": _SWITCH
    | {"deploymentMethod": _MAP}
    | fields("connectionTimeoutMillis endpoint instanceId readTimeoutMillis spinnakerVersion"),
    "timezone": str,
    "webhook": {"trust": _SWITCH | fields("trustStore trustStorePassword")},
} | fields("name plugins telemetry version")

_POD_SETTINGS = {
    "customHealthCheckExecCommands": [str],
    "deploymentStrategy": {"type": Choice(("rollingUpdate", "recreate")), "strategySettings": _TEXTS},
    "imagePullSecrets": [str],
    "nodePort": int,
    "securityContext": Open({"runAsUser": int, "fsGroup": int}),
    "serviceAccountName": str,
    "serviceType": str,
    "useExecHealthCheck": bool,
    "useTcpProbe": bool,
    "volumes": [
        {"id": str, "mountPath": str, "type": Choice(("secret", "configMap", "emptyDir", "persistentVolumeClaim"))}
    ],
    **dict.fromkeys(("nodeSelector", "podAnnotations", "podLabels", "serviceAnnotations", "serviceLabels"), _TEXTS),
    **dict.fromkeys(("livenessProbe", "readinessProbe", "startupProbe"), _MAP),
}
SERVICE_SETTINGS: Obj = {
    "env": _ENV,
    "kubernetes": _POD_SETTINGS,
    **dict.fromkeys(("address", "artifactId", "baseUrl", "healthEndpoint", "host", "overrideBaseUrl", "scheme"), str),
    **dict.fromkeys(("basicAuthEnabled", "enabled", "monitored", "skipLifeCycleManagement"), bool),
    **dict.fromkeys(("port", "targetSize"), int),
    **fields("internalPort location password safeToUpdate sidecar username"),
}

REDIS_VOLUME: Obj = {"enabled": bool, "size": str, "storageClassName": str}

# The fields of a patched Deployment or Service that later steps rely on.
_METADATA = Open({"labels": _MAP, "annotations": _MAP})
_PROBE = Open({"exec": Open({"command": [str]}), "httpGet": _MAP, "tcpSocket": _MAP})
_CONTAINER = Open(
    {"name": str, "env": [_MAP], "ports": [_MAP], "volumeMounts": [Open({"name": str, "mountPath": str})]}
    | dict.fromkeys(("livenessProbe", "readinessProbe", "startupProbe"), _PROBE)
)
_POD = Open(
    {"containers": [_CONTAINER], "initContainers": [_CONTAINER], "volumes": [Open({"name": str, "secret": _MAP})]}
)
PATCHED = Open(
    {
        "metadata": _METADATA,
        "spec": Open(
            {
                "ports": [_MAP],
                "strategy": Open({"rollingUpdate": _MAP}),
                "template": Open({"metadata": _METADATA, "spec": _POD}),
            }
        ),
    }
)
