// The one function of fflate that is bundled. Requiring fflate itself would bring all of it.
export { inflateSync } from 'fflate';
