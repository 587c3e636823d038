/* Proves a route by fresh data in both directions, and times it. */
#pragma once

#include "probe/probe.h"

task_function task_route;
