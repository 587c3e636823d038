egldoctor-speed(7)
