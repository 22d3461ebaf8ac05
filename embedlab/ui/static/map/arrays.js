// A map's arrays. Small ones come with the figure. Large ones are fetched by their digest, once.

const ARRAY_TYPES = { u1: Uint8Array, i4: Int32Array, f4: Float32Array };

async function fetchArray({ dtype, bdata, address }, query = "") {
  if (!address) return new ARRAY_TYPES[dtype](Uint8Array.from(atob(bdata), (letter) => letter.charCodeAt(0)).buffer);
  const response = await fetch(address + query);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return new ARRAY_TYPES[dtype](await response.arrayBuffer());
}

// Part of an array that is too large to be worth having whole.
async function fetchSlice(array, start, stop) {
  return array.address ? fetchArray(array, `?start=${start}&stop=${stop}`) : (await fetchArray(array)).slice(start, stop);
}

// One row of a ragged array: a node's neighbours, or the bytes of its text.
async function fetchRow({ offsets, items }, row) {
  return fetchSlice(items, ...(await fetchSlice(offsets, row, row + 2)));
}

// A function that loads arrays for the next figure. It reuses those of the last, and lets go of the rest.
function arrayLoader(map) {
  const before = map.loaded;
  const loaded = (map.loaded = new Map());
  return (array) => {
    if (!array) return null;
    const forget = (error) => (loaded.delete(array.digest), Promise.reject(error));
    if (!loaded.has(array.digest)) loaded.set(array.digest, (before.get(array.digest) ?? fetchArray(array)).catch(forget));
    return loaded.get(array.digest);
  };
}

const decodeText = (bytes) => new TextDecoder().decode(bytes);
