model = dict(type="Cascade", stages=[dict(type="Cls"), dict(type="Cls")])
