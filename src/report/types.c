/* The one place where every record's field table is defined. */
#define DEFINE_RECORD_TYPES
#include "report/report.h"
#include "report/task.h"
