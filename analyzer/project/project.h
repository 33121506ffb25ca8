// A Project knows which file an import means, and loads each file's Unit once.
//
// Looking up and loading are safe from several threads. The functions that change texts or drop
// what is cached must not run beside anything else.

#pragma once

#include "project/regions.h"
#include "syntax/unit.h"

typedef struct Project Project;

// A Python module of the project: a file, or a folder without __init__.py. There is one Module for
// each path, and it stays valid as long as the Project, even if its file changes or goes.
typedef struct ModuleState ModuleState;
typedef struct {
  const char *path; // absolute; of __init__.py for a package, of the folder for a bare one
  Name name;        // dotted, from the top of its package: "vision.ssd.ssd"
  bool is_package;
  _Atomic bool is_installed; // it belongs to a package that the project uses, and is not checked
  bool is_test;              // by the conventions of pytest and unittest
  ModuleState *state;        // private to this folder
} Module;

typedef Array(const Module *) Modules;

// The first part of its name: "vision".
static inline Name module_package(const Module *module) {
  return name_of_bytes(module->name.data, strcspn(module->name.data, "."));
}

// `directory` is the absolute working directory. The Regions must outlive the project, and are used
// under its lock. Without them there are no settings, and all known versions count.
Project *project_new(const char *directory, Regions *regions);
void project_delete(Project *project);
// Says that the user named this absolute folder. Outside a repository, the files below it may then
// import from it, as they may from the working directory.
void project_add_folder(Project *project, const char *folder);

// The module of a file, by its absolute, normalized path. The file need not exist. It then counts
// as the project's own, wherever it lies.
const Module *project_module(Project *project, const char *path);
// Reads the file on first use, and outlines nothing.
const Source *project_source(Project *project, const Module *module);
// Reads and outlines the file on first use. Never NULL; a bare folder has an empty Unit.
const Unit *project_unit(Project *project, const Module *module);

// What the file is judged by. NULL only in a project without Regions.
const Region *project_region(Project *project, const Module *module);
Versions project_versions(Project *project, const Module *module);

// What `import dotted` (level 0) or `from ..dotted import` means in `importer`, or NULL if that is
// not a file of the project. Of installed packages, each sees only itself.
const Module *project_import(Project *project, const Module *importer, uint32_t level, Name dotted);
// Whether this top-level name is that of a widely used library, such as `timm`.
bool is_well_known_library(Name top_level);
// The file or folder `name` inside a package, or NULL.
const Module *project_submodule(Project *project, const Module *package, Name name);

// The top of the package that the environment of `user` has under this name. NULL if there is
// none, or if the settings say not to follow packages.
const Module *project_package(Project *project, const Module *user, Name name);
// The module that binds a name which `package` gets by star imports or loads lazily, or NULL. It
// reads few files, also for an index of thousands.
const Module *project_exporter(Project *project, const Module *package, Name name);
bool module_mentions_torch(Project *project, const Module *module);

// Replaces a file's content by unsaved text; NULL goes back to the disk.
void project_set_text(Project *project, const char *path, const char *bytes, size_t length);
// Drops what is cached of the files and folders that changed on disk. True if any did.
bool project_refresh(Project *project);

// Grows each time the module's Unit is dropped, after which pointers into that Unit are invalid.
uint32_t module_revision(const Module *module);
// Grows each time a file appears or goes, as imports may then mean something else.
uint32_t project_layout_revision(const Project *project);
