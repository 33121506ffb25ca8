// Whether a finding about a save or a load could run through some files. A base class that loads
// weights is met by nearly every root, and mostly has nothing to do with the file that was named.

#include "check/files/files.h"

static bool lies_in(const IdMap *modules, Place place) {
  return place.module && id_map_get(modules, id_of(place.module));
}

static bool naming_lies_in(const IdMap *modules, const Naming *naming) {
  array_each (prefix, &naming->prefixes) {
    if (lies_in(modules, prefix->wrapping) || lies_in(modules, prefix->use)) return true;
  }
  return false;
}

static bool content_lies_in(const IdMap *modules, const Content *content) {
  array_each (entry, &content->entries) {
    if (content_lies_in(modules, *entry)) return true;
  }
  return lies_in(modules, content->place) || naming_lies_in(modules, &content->naming);
}

static bool demand_lies_in(const IdMap *modules, const Demand *demand) {
  array_each (entry, &demand->entries) {
    if (demand_lies_in(modules, *entry)) return true;
  }
  return lies_in(modules, demand->place) || lies_in(modules, demand->use) ||
         naming_lies_in(modules, &demand->naming);
}

bool has_half_in(const RootResult *result, const IdMap *modules) {
  const FileUse *files = record_of(result, &files_pass);
  if (!files) return false;
  array_each (load, &files->loads) {
    if (lies_in(modules, (*load)->place) || demand_lies_in(modules, (*load)->demand)) return true;
  }
  array_each (save, &files->saves) {
    if (lies_in(modules, (*save)->place) || content_lies_in(modules, (*save)->content)) return true;
    array_each (refusal, &(*save)->refused) {
      if (runs_through(&refusal->fault.finding, modules)) return true;
    }
  }
  return false;
}
