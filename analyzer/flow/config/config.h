// Configuration: files that the code loads, and the libraries that build models from them.
//
// A file becomes plain dicts and lists. Each of its constants carries one step, to its own line,
// and the evaluator notes where the code reads it, so that a trace can show the line. Where the
// command line picks the file, the root runs with the default first, and then once for each offer.

#pragma once

#include "flow/library/behaviours.h"
#include "project/data.h"

#define YAML_FILES ".yaml .yml"
// What os.getcwd() gives: it may be anywhere, and is where a relative path starts.
#define WORKING_FOLDER WILDCARD "."

// settings.c

// The types whose keys are attributes too. Lists are plain but for OmegaConf's.
#define OMEGACONF "omegaconf.DictConfig"
#define YACS "yacs.config.CfgNode"
#define MMENGINE "mmengine.ConfigDict"

// Whether it is one of those types, which the weights-only loader refuses.
bool is_settings_object(const Object *object);
Behaviour makes_settings;
// An instance of a package's configuration class, of which we know no more than that.
Behaviour makes_configuration;
// NULL unless the value is known to be a container of that kind.
Object *known_dict(const Value *value);
const Object *known_list(const Value *value);
// ABSENT unless the value is a dict with that key.
const Value *setting_of(const Value *dict, const char *key);
const Value *empty_settings(Evaluator *ev, const char *type);
// A copy with all its containers made that type, or made plain if `type` is NULL.
const Value *converted(Evaluator *ev, const Value *value, const char *type);
// The constant, with the step that leads to its line. Other values stay as they are.
const Value *set_at(Evaluator *ev, const Value *value, Site site);
// `type` is as above.
const Value *value_of_data(Evaluator *ev, Site site, const char *type);
// Merges nested dicts key by key. What comes from `source` is copied.
void merge_settings(Evaluator *ev, Object *target, const Value *source);
// After a merge with what we cannot see, the values are only the usual ones.
void blur_settings(Evaluator *ev, Object *settings);
// "model.head.width". ABSENT if it is not there.
const Value *setting_at(Evaluator *ev, const Value *root, Name dotted);
void put_setting(Evaluator *ev, const Value *root, Name dotted, const Value *value);
// The value of a command-line override.
const Value *parsed_setting(Evaluator *ev, Name text);

// interpolation.c

// Fills in each `${key}`, also those that an earlier call filled in from values that have changed.
void interpolate(Evaluator *ev, const Value *root);

// files.c

// The absolute path of what exists in the project under a fully known path, or NULL.
const char *located(Evaluator *ev, Name path);
// The file that a loader gets, or NULL. `question` is set if the command line has a say.
const Module *picked_file(Evaluator *ev, const Call *call, const Value *path, const char *endings,
                          Question **question);
// An unknown value for a file that is not known. `question` and `type` may be NULL.
const Value *unknown_settings(Evaluator *ev, Site site, Question *question, const char *type);
// The open choice that such a value stands for, or NULL.
Question *question_behind(Evaluator *ev, const Value *value);
// What a conversion makes of such a value. The result then stands for the choice.
const Value *converted_unknown(Evaluator *ev, const Value *value, Site site, const char *type);
// The file beside another, or NULL. `chosen` is the setting that names it.
const Module *included_file(Evaluator *ev, const char *folder, Name path, const Value *chosen);
// The file of that name in a folder of the project, or NULL.
const Module *file_in_folder(Evaluator *ev, const Value *folder, const char *name);
// UNKNOWN if the file cannot be parsed.
const Value *settings_in(Evaluator *ev, const Module *file, const char *type);
// Whether this run answers the next open choice with its offer.
bool takes_offer(Evaluator *ev, Site site);
// Records the choice that takes_offer has just counted. Valid until the next one.
Question *open_question(Evaluator *ev, Question question);

// offers.c

// The other configurations of a root that has just run with its defaults.
Offers gather_offers(Evaluator *ev, Arena *arena);

// loaders.c, hydra.c, mmengine.c, building.c

// A dataclass, or an instance of one, as a dict of its fields. Any other value stays as it is.
const Value *schema_settings(Evaluator *ev, const Value *value, Site site);
// The composed settings that @hydra.main passes to this function, or NULL.
const Value *entry_point_settings(Evaluator *ev, const Function *function);
// What a dotted path names, or UNKNOWN.
const Value *object_named(Evaluator *ev, const Value *dotted, Site site);
// Adds the items of a dict, but those in `except` and those given already, as keywords.
void add_keywords(Evaluator *ev, Call *call, const Value *dict, const char *except);
// Calls what `name` was found to mean.
const Value *build_named(Evaluator *ev, const Value *name, const Value *callee, const Call *call);
