// File URIs and paths. Editors spell one URI in several ways, so only paths are compared.

#pragma once

// The absolute, normalized path, to be freed. NULL if the URI is not that of a local file.
char *uri_to_path(const char *uri);
// The URI of an absolute path, to be freed.
char *path_to_uri(const char *path);
