; pickle saves an instance with the name of its class, and must find the class under that name.

((class_definition) @origin
 (#is-kind? @origin "local-class")
 (#set! breaks "pickle send")
 (#set! what "an object of the local class `{}`")
 (#set! raises "AttributeError: Can't get local object '...<locals>.{}'")
 (#set! help "Define the class at the top of the file, and pass what it needs to its constructor."))
