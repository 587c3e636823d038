egldoctor-routes(7)
