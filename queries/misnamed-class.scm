; namedtuple() and type() give a class whatever name they are told.

((call) @origin
 (#is-kind? @origin "unfindable-class")
 (#set! breaks "pickle send")
 (#set! what "an object of the class `{}`, which its module does not have under that name")
 (#set! raises "PicklingError: Can't pickle <class '...{}'>: attribute lookup {} on ... failed")
 (#set! help "Assign the class to the name `{}` at the top of the file."))

; A decorator has put something else under the name.
((class_definition) @origin
 (#is-kind? @origin "unfindable-class")
 (#set! breaks "pickle send")
 (#set! what "an object of the class `{}`, whose name its decorator has given to something else")
 (#set! raises "PicklingError: Can't pickle <class '...{}'>: it's not the same object as ...{}")
 (#set! help "Decorate the methods and not the class, or give what the decorator returns a name of its own."))
