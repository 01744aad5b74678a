"""Knowledge bases in other languages, one module a target."""
