// Prints packed values in the form that documents hold them in.
#ifndef STOA_WRITE_VALUES_H
#define STOA_WRITE_VALUES_H

#include "document/json/printer.h"
#include "document/write/contents.h"

// A handle is printed as its number in the document, or 0 if it has none.
void stoa_print_value(stoa_printer *printer, const stoa_contents *contents, stoa_type type,
                      const uint8_t *value);

// Whether a value of a relation has a link to an entity of the document. See stoa_links_in().
bool stoa_has_inner_link(const stoa_contents *contents, stoa_component relation, const void *value);

// Prints those links of a relation that is not exclusive.
void stoa_print_inner_links(stoa_printer *printer, const stoa_contents *contents,
                            stoa_component relation, const void *list);

// Prints the key for a string ref.
void stoa_print_key_of(stoa_printer *printer, const stoa_schema *schema, stoa_ref key);

// The text of one value of a type without host objects, for a document that a host builds. It lasts
// as any list does.
stoa_status stoa_write_value(stoa_world *world, stoa_type type, const void *value, stoa_list *text);

#endif
