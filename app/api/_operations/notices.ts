import { NOTICE_LIMITS } from '@/lib/evidence/notices/text/refusals'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { renderNoticeReport } from '@/lib/report/combined/report'
import { assessFlaw } from '@/lib/report/compose/flaws'
import { confirmationSchema } from '@/lib/triage/notices/confirmation'
import { correctNotice } from '@/lib/triage/notices/correct-notice'
import { correctionSchema } from '@/lib/triage/notices/correction'
import { buildGrid } from '@/lib/triage/notices/grid'
import { addNotice, getNotice, getNoticeFile, getNoticeScan } from '@/lib/triage/notices/notices'
import { addSecondReading } from '@/lib/triage/notices/second-reading'
import { startNotice } from '@/lib/triage/notices/start-notice'
import { passedObject, upload } from '../_shared/body'
import { DOCX } from '../_shared/download'
import { operation } from '../_shared/operation'
import { languageQuery } from '../_shared/query'

export const NOTICES = {
  readNotice: operation('POST /notices', {
    summary: 'Read a notice and keep it, without starting anything',
    details:
      'PDF, OFD, Word, WPS, HTML, mail, text, a scan, a workbook of flaws, or a zip of these. Each value of `reading` comes with its passage.',
    access: 'analyst',
    body: upload(NOTICE_LIMITS.fileBytes),
    errors: ['notice-damaged', 'notice-empty', 'notice-encrypted', 'notice-scanned', 'notice-unsupported'],
    run: ({ actor, body }) => addNotice(actor, { fileName: body.name, bytes: body.bytes }),
  }),
  getNotice: operation('GET /notices/{id}', {
    summary: 'Get a notice, with the verdict on each of its flaws',
    access: 'viewer',
    async run({ params }) {
      const { items, ...notice } = await getNotice(params.id)
      const flaws = items.map((item) => ({
        flaw: item.flaw,
        runId: item.runId,
        status: item.status,
        verdict: assessFlaw(item),
      }))
      return { ...notice, flaws }
    },
  }),
  addSecondReading: operation('POST /notices/{id}/second-reading', {
    summary: 'Have the model read an unconfirmed notice too',
    details: `It is kept as \`reading.byModel\`, and changes no \`proposal\`. It is null with no model.
      One of its lines in a flaw’s \`versions\` is \`unread\`, and clears no host until it is settled.`,
    access: 'analyst',
    errors: ['prompt-too-long', 'reply-not-json', 'reply-off-schema'],
    run: async ({ actor, params }) => ({ byModel: await addSecondReading(actor, params.id) }),
  }),
  startNotice: operation('POST /notices/{id}/start', {
    summary: 'Confirm a notice, and start a triage for each of its flaws',
    details: `Send its \`proposal\`, corrected. All start or none, and a repeat starts nothing.
      A flaw needs an id or a name; with \`start: false\` it gets no triage and is reported as not verified.
      No host is cleared while a flaw has \`unread\` passages. To settle one, send \`versions\` that cover it,
      or its text in \`settled\`, here or later with the run’s facts.`,
    access: 'analyst',
    body: passedObject({
      schema: confirmationSchema,
      example: {
        notice: { issuer: '示例市网信办', deadline: '2026-04-24T17:00' },
        flaws: [
          { ids: ['CVE-2026-40887'] },
          { name: '用友NC反序列化漏洞', product: '用友NC', versions: '6.5及以下' },
        ],
      },
    }),
    run: ({ actor, params, body }) => startNotice(actor, params.id, body),
  }),
  correctNotice: operation('PATCH /notices/{id}', {
    summary: 'Correct a confirmed notice, or add, drop or merge its flaws',
    details: `Its triages follow, and hosts are matched again. Where a flaw now covers more, each “none affected”
      and “all fixed” is asked again. To merge, send one flaw with both places in \`from\` and the ids in \`merged\`.`,
    access: 'analyst',
    body: passedObject({ schema: correctionSchema, example: { notice: { deadline: '2026-04-27T17:00' } } }),
    errors: ['changed-since', 'notice-unconfirmed', 'reason-needed', 'wrong-state'],
    run: ({ actor, params, body }) => correctNotice(actor, params.id, body),
  }),
  getNoticeGrid: operation('GET /notices/{id}/grid', {
    summary: 'Get the state of each flaw of a notice in each unit',
    details: 'The first row is the organisation itself. A row has one cell for each of `flaws`, in order.',
    access: 'viewer',
    run: async ({ params }) =>
      buildGrid(await getNotice(params.id), { now: new Date(), timeZone: await getTimeZone() }),
  }),
  getNoticeFile: operation('GET /notices/{id}/file', {
    summary: 'Download the notice as it was handed in',
    access: 'viewer',
    mediaType: 'application/octet-stream',
    run: ({ params }) => getNoticeFile(params.id),
  }),
  getNoticeScan: operation('GET /notices/{id}/scans/{number}', {
    summary: 'Download the picture that one of a notice’s `scans` was read from',
    access: 'viewer',
    errors: ['file-not-found'],
    mediaType: 'image/jpeg',
    run: ({ params }) => getNoticeScan(params.id, params.number),
  }),
  getCombinedReport: operation('GET /notices/{id}/report', {
    summary: 'Download one report on all the flaws of a notice',
    access: 'viewer',
    query: languageQuery,
    errors: ['notice-unconfirmed'],
    mediaType: DOCX,
    run: ({ params, query }) => renderNoticeReport(params.id, query.lang),
  }),
}
