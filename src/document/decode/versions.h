// The "versions" of a document: which version of each component its values were written in.
#ifndef STOA_VERSIONS_H
#define STOA_VERSIONS_H

#include "document/read/document.h"

// A zeroed one says 1 for every component.
typedef struct stoa_versions {
    const char *text;        // what was read last
    stoa_words by_component; // 0 for one that is not listed
} stoa_versions;

// Replaces the versions with those of a "versions" object, which may be absent.
stoa_status stoa_versions_read(stoa_versions *versions, stoa_document *document, stoa_span object);

// Fails if a component's version in the document is newer than the world's, or older unless
// `may_be_older`. The error names the component.
stoa_status stoa_versions_check(const stoa_versions *versions, const stoa_document *document,
                                stoa_component component, bool may_be_older);

// The component that a name in a document stands for, or STOA_NO_COMPONENT.
stoa_status stoa_component_named(const stoa_document *document, stoa_ref name,
                                 stoa_component *component);

#endif
