import { z } from 'zod'
import {
  currentRules,
  getRules,
  importRules,
  RULES_FILE,
  restoreRules,
  restoreRulesSchema,
  rulesHistory,
  rulesSchema,
  saveRules,
} from '@/lib/assistant/rules/rules'
import { unresolvedLinks } from '@/lib/assistant/rules/unresolved-links'
import { deleteSkill, importSkill } from '@/lib/assistant/skills/change-skills'
import { exportSkill, getSkill, skillSummaries } from '@/lib/assistant/skills/skills'
import { LIMITS } from '@/lib/base/limits'
import { passedJson, unread, upload, withUpload } from '../_shared/body'
import { operation } from '../_shared/operation'
import { wholeNumber } from '../_shared/query'

export const RULES_AND_SKILLS = {
  getRules: operation('GET /rules', {
    summary: 'Get the assistant’s rules and their history',
    details: 'The version is 0 while there are none.',
    access: 'viewer',
    run: async () => ({
      ...((await currentRules()) ?? { version: 0, text: '' }),
      history: await rulesHistory(),
      unresolvedLinks: (await unresolvedLinks()).filter(({ skill }) => skill === null),
    }),
  }),
  saveRules: operation('PUT /rules', {
    summary: 'Save the next version of the rules',
    details: '`rules-changed` has `current` beside `error`.',
    access: 'admin',
    body: passedJson({ schema: rulesSchema, example: { text: 'Answer in Chinese.', baseVersion: 0 } }),
    errors: ['rules-changed'],
    run: ({ actor, body }) => saveRules(actor, body),
  }),
  restoreRules: operation('POST /rules/restore', {
    summary: 'Save an earlier version of the rules again',
    access: 'admin',
    body: passedJson({ schema: restoreRulesSchema, example: { version: 1, baseVersion: 2 } }),
    errors: ['rules-changed'],
    run: ({ actor, body }) => restoreRules(actor, body),
  }),
  importRules: operation('POST /rules/import', {
    summary: 'Save an AGENTS.md as the next version',
    details: 'Without `baseVersion` it follows the newest.',
    access: 'admin',
    query: z.object({ baseVersion: wholeNumber.optional() }),
    // UTF-16 takes twice the bytes of the text that is stored.
    body: upload(2 * LIMITS.rulesBytes),
    errors: ['rules-changed'],
    run: ({ actor, query, body }) => importRules(actor, body.bytes, query.baseVersion),
  }),
  exportRules: operation('GET /rules/export', {
    summary: 'Download a version as AGENTS.md',
    access: 'viewer',
    query: z.object({ version: wholeNumber.optional() }),
    mediaType: 'text/markdown; charset=utf-8',
    run: async ({ query }) => ({
      fileName: RULES_FILE,
      bytes: Buffer.from((await getRules(query.version)).text),
    }),
  }),
  listSkills: operation('GET /skills', {
    summary: 'List the skills',
    access: 'viewer',
    async run() {
      const [skills, unresolved] = await Promise.all([skillSummaries(), unresolvedLinks()])
      return {
        skills: skills.map(({ links: _all, ...skill }) => ({
          ...skill,
          unresolvedLinks: unresolved.filter((link) => link.skill === skill.name),
        })),
      }
    },
  }),
  importSkill: operation('POST /skills', {
    summary: 'Add a skill from a SKILL.md or a zip',
    access: 'admin',
    query: z.object({ replace: z.stringbool().optional() }),
    body: unread('upload'),
    errors: ['skill-exists', 'invalid-skill'],
    run: ({ actor, query, body }) =>
      withUpload(body, LIMITS.skillBytes, (file) => importSkill(actor, file, query.replace)),
  }),
  getSkill: operation('GET /skills/{name}', {
    summary: 'Get a skill with its files',
    access: 'viewer',
    run: ({ params }) => getSkill(params.name),
    reply: (_call, { name, description, revision, files }) => ({ name, description, revision, files }),
  }),
  exportSkill: operation('GET /skills/{name}/export', {
    summary: 'Download a skill as a zip',
    access: 'viewer',
    mediaType: 'application/zip',
    run: ({ params }) => exportSkill(params.name),
  }),
  deleteSkill: operation('DELETE /skills/{name}', {
    summary: 'Delete a skill',
    access: 'admin',
    run: ({ actor, params }) => deleteSkill(actor, params.name).then(() => ({ ...params, deleted: true })),
  }),
}
