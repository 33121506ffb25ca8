// Which files import which, from their outlines. Imports inside functions and branches count too.

#pragma once

#include "project/project.h"

typedef struct File File;

typedef struct {
  const Import *import;
  const Module *module;    // what it names, or takes a member from; NULL outside the project
  const Module *submodule; // the member, if that is a module too
} ResolvedImport;

// One way in which a file gets at another.
typedef struct {
  File *importer;
  const Import *import;
  bool binds_module; // and not one of its members
} Edge;

struct File {
  const Module *module;
  const Unit *unit;
  uint32_t index; // in the present run
  // What lasts as long as the file and the layout of the project stay as they are.
  uint32_t revision, layout_revision;
  Array(ResolvedImport) imports; // on the heap
  uint64_t names_hash;           // of the names that it binds
  bool is_main;                  // it can be run as a program
  // What lasts for one run.
  Array(Edge) importers;
};

typedef struct {
  IdMap known;         // Module to its File, on the heap
  Array(File *) files; // of the present run, in order
} ImportGraph;

// Outlines the modules in parallel, and resolves the imports of those that have changed. True if
// one of those binds other names than before.
bool import_graph_update(ImportGraph *graph, Project *project, const Modules *modules,
                         unsigned threads, Arena *arena);
// NULL for a module that is not being checked.
File *import_graph_file(const ImportGraph *graph, const Module *module);
void import_graph_free(ImportGraph *graph);
