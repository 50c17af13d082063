import type { MessageId } from '../language.svelte';
import type { Cause, Ruling } from '../types';

export const rulings: Record<Ruling, MessageId> = {
  allow: 'window-ruling-allow',
  ask: 'window-ruling-ask',
  observe: 'window-ruling-observe',
  deny: 'window-ruling-deny',
};

export const causes: Record<Cause, MessageId> = {
  malformed: 'window-refusal-malformed',
  no_such_skill: 'window-refusal-no-such-skill',
  unknown_name: 'window-refusal-unknown-name',
  ambiguous: 'window-refusal-ambiguous',
  limit: 'window-refusal-limit',
  denied: 'window-refusal-denied',
  impossible: 'window-refusal-impossible',
};
