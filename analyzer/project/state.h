// The inside of a Project. Private to this folder.
//
// The project's lock guards the modules' table and all folders. Each module has a lock of its own
// for its Unit and the imports that it has looked up, so threads seldom wait for one another.
// Nobody holds two locks at once.

#pragma once

#include <stdatomic.h>

#include "base/file.h"
#include "base/lock.h"
#include "project/data.h"
#include "source/landmarks.h"

typedef struct Folder Folder;
typedef Array(Folder *) Folders;

struct Folder {
  const char *path;
  Folder *parent;
  Landmarks *marks;
  FileStamp stamp;
  bool is_listed;
  bool has_records;   // of installed packages
  Map files, folders; // the names that can be imported, once listed; files without ".py"
  uint64_t listing_hash;
  bool knows_members;
  Folders members; // of a repository: where its other projects keep their packages
};

// What the importer's text says about how it is run.
typedef struct {
  bool is_known;
  bool is_member; // it is imported as a part of its folder: it imports from there by that name
  bool has_main;  // it tests for "__main__"
  const char *path_changes; // its text from the first "sys.path" on, or NULL
} ImporterStyle;

struct ModuleState {
  Module module;
  bool is_bare; // a folder without __init__.py
  Lock lock;
  _Atomic(Unit *) unit;
  FileStamp stamp; // taken before the file was read
  uint32_t revision;
  bool is_unsaved;
  bool is_own;                     // project_module was asked for it
  _Atomic(uint8_t) mentions_torch; // 0 until it is known, then 1 for no and 2 for yes
  Source *source;                  // unsaved or read, until a Unit takes it over
  _Atomic(const Region *) region;
  Data *data; // of a configuration file, once it is parsed
  ImporterStyle style;
  Map imports; // what project_import has answered; the keys are on the heap
};

typedef struct {
  Arena arena;
  Map by_name; // to Modules
} Definers;

struct Project {
  Lock lock;
  Arena arena; // holds what lasts as long as the project
  Regions *regions;
  Strings tops; // the working directory and the named folders
  Map modules;  // by path
  Array(ModuleState *) module_list;
  Array(ModuleState *) unsaved;
  Arena folder_arena; // emptied when the layout changes
  Map folders;        // by path
  Folders folder_list;
  uint32_t layout_revision;
  _Atomic(Definers *) definers; // NULL until it is needed, and after any change
};

void data_delete(Data *data);
void forget_definers(Project *project);

ImporterStyle importer_style(const Module *importer, const Unit *unit);

// The kinds of lookup that a module remembers, beside imports, whose kind is their level.
enum { LOOKUP_PACKAGE = 1 << 20, LOOKUP_EXPORT };
// False if it has not been remembered. `module` may become NULL.
bool recall_lookup(ModuleState *state, uint32_t kind, Name name, const Module **module);
void remember_lookup(ModuleState *state, uint32_t kind, Name name, const Module *module);

// All that follow need the project's lock.

ModuleState *module_at(Project *project, const char *path, bool is_bare);
// The folder of the module's file; of a bare folder, that itself.
Folder *module_folder(Project *project, const ModuleState *state);

Folder *folder_at(Project *project, const char *path);
// Lists the folder on first use. Unsaved files count as being there.
void folder_ensure_listed(Project *project, Folder *folder);
bool folder_has_module(Project *project, Folder *folder, Name name);
bool folder_is_package(Project *project, Folder *folder);
// NULL if there is no such folder inside.
Folder *folder_child(Project *project, Folder *folder, Name name);
// Whether a change on disk may have changed what an import means.
bool folders_changed(Project *project);
void folders_forget(Project *project);

// Unless the module is the project's own.
void mark_installed(const Module *module);
// What `dotted` means in the folder, or NULL.
const Module *module_below(Project *project, Folder *folder, Name dotted);
const Module *module_in_environment(Project *project, const Environment *environment, Name name);
const Module *resolve_absolute(Project *project, const ModuleState *importer, ImporterStyle style,
                               Name dotted);
const Module *resolve_relative(Project *project, const ModuleState *importer, uint32_t level,
                               Name dotted);
