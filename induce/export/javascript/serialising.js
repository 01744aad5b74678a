// Reading what serialising.py writes. That file describes the form.

/** A record becomes an object with all its fields, a tuple an array, a dict a Map, and None null. */
function deserialised(serialised) {
  const defaults = new Map();
  const shared = [];

  function readFields(fields) {
    const record = {};
    for (const [field, value] of Object.entries(fields)) record[field] = read(value);
    return record;
  }

  function readShared(place) {
    shared[place] ??= read(serialised.shared[place]);
    return shared[place];
  }

  function read(value) {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(read);
    const [[tag, content]] = Object.entries(value);
    if (tag === "#") return readShared(content);
    if (tag === "float") return Number(content);
    if (tag === "dict") return new Map(read(content));
    return {...defaults.get(tag), ...readFields(content)};
  }

  for (const [type, fields] of Object.entries(serialised.defaults)) defaults.set(type, readFields(fields));
  return read(serialised.value);
}
