import type { Words } from '../language.svelte';
import type { Cause, Ruling } from '../types';

export const rulings: Record<Ruling, Words> = { allow: 'Allow', ask: 'Always ask', observe: 'Only observe', deny: 'Deny' };

export const causes: Record<Cause, Words> = {
  malformed: 'Malformed plan',
  no_such_skill: 'No such skill',
  unknown_name: 'Unknown name',
  ambiguous: 'Ambiguous',
  limit: 'Over a limit',
  denied: 'Denied',
  impossible: 'Not possible',
};
