egldoctor-findings(7)

# NAME

egldoctor-findings - every cause and warning that egldoctor reports

# DESCRIPTION

One fault is one finding, however many steps or GPUs it breaks. A finding is an
_error_ if it blocks a required capability, and otherwise a _warning_ or a
_note_. Errors come first, and deeper causes before shallower ones, in the order
of this page. IDs are stable.

The advice here is general. A report gives the exact fix for the machine, and
says whether it was verified. See *egldoctor*(1).

# FINDINGS
