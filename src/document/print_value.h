// Prints packed values in the form that documents hold them in.
#ifndef STOA_PRINT_VALUE_H
#define STOA_PRINT_VALUE_H

#include "document/printer.h"
#include "document/roster.h"

// A handle is printed as its number in the roster, or 0 if it has none.
void stoa_print_value(stoa_printer *printer, const stoa_roster *roster, stoa_type type,
                      const uint8_t *value);

// Prints the key for a string ref.
void stoa_print_key_of(stoa_printer *printer, const stoa_schema *schema, stoa_ref key);

// The text of one value of a type without host objects, for a document that a host builds. It lasts
// as any list does.
stoa_status stoa_write_value(stoa_world *world, stoa_type type, const void *value, stoa_list *text);

#endif
