; namedtuple() and type() give a class whatever name they are told.

((call) @origin
 (#is-kind? @origin "unfindable-class")
 (#set! breaks "pickle send")
 (#set! what "an object of the class `{}`, which its module does not have under that name")
 (#set! raises "PicklingError: Can't pickle <class '...{}'>: attribute lookup {} on ... failed")
 (#set! help "Assign the class to the name `{}` at the top of the file."))
