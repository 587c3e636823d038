#include "cli/commands.h"
#include "cli/deliver.h"

int command_schema(const struct options *options)
{
	struct sink sink = deliver_to(stdout, options);
	write_schema(&sink);
	return 0;
}
