"""The REST API's part of the settings."""

APPS = ["rest_framework", "django_filters", "drf_spectacular", "drf_spectacular_sidecar"]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotator.api.access.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["annotator.api.access.IsSignedInAndMayWrite"],
    "DEFAULT_PARSER_CLASSES": ["annotator.api.protocol.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "annotator.api.protocol.AnyAccepted",
    "DEFAULT_PAGINATION_CLASS": "annotator.api.protocol.Pages",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "annotator.api.schema.Schema",
    "EXCEPTION_HANDLER": "annotator.api.errors.reply",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Tripleloom",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "DESCRIPTION": (
        "Send `Authorization: Bearer TOKEN`. A token has its owner's roles. "
        "Offsets are Unicode code points, end exclusive. Lists come in pages."
    ),
    "COMPONENT_SPLIT_REQUEST": True,
    "SORT_OPERATIONS": False,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": REST_FRAMEWORK["DEFAULT_PERMISSION_CLASSES"],
    "POSTPROCESSING_HOOKS": ["annotator.api.schema.add_shared_shapes"],
}
