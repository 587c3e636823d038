/* The one spelling of UUIDs and PCI addresses, so that they compare as text. */
#pragma once

#include <stdint.h>

#define UUID_BYTES 16

/* These return "" for a value that identifies nothing. */
const char *uuid_format(const uint8_t bytes[UUID_BYTES]);
/* Takes either case, with or without "GPU-" and dashes. */
const char *uuid_parse(const char *text);
const char *pci_format(unsigned domain, unsigned bus, unsigned device, unsigned function);
/* Takes [DOMAIN:]BUS:DEVICE.FUNCTION. */
const char *pci_parse(const char *text);
