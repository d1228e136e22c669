// What each process of the pool runs. A task's code is loaded when it is first asked for.
import workerpool from 'workerpool'
import { serializeReply } from '@/lib/platform/pool/pool'

/** For a task that reads answers. The engine's plugins are not installed here. */
async function withAnswers<Module>(loading: Promise<Module>): Promise<Module> {
  const { addVocabulary } = await import('@/lib/workflow/vocabulary')
  addVocabulary((await import('@/lib/triage/rules/workflow/answers')).ANSWER_VOCABULARY)
  return loading
}

const TASKS = {
  parseJson: async () => (await import('@/lib/base/strict-json')).parseStrictJson,
  readNotice: async () => (await import('@/lib/evidence/notices/read-file')).readNoticeFile,
  readNoticeAgain: async () => (await import('@/lib/evidence/notices/read-file')).readAgain,
  extractScan: async () => (await import('@/lib/evidence/notices/text/extract')).extractScan,
  loadsOcr: async () => (await import('@/lib/evidence/notices/text/scan/scanner')).loadsOcr,
  readInventory: async () => (await import('@/lib/evidence/inventory/read-inventory')).digestInventory,
  readDevice: async () => (await import('@/lib/evidence/connectors/digest')).digestDevice,
  readHostText: async () => (await import('@/lib/triage/rules/host-input/read-hosts')).readHostText,
  readAnswer: async () => (await withAnswers(import('@/lib/workflow/answer'))).readAnswer,
  readHostSheet: async () => (await import('@/lib/triage/cases/read-host-sheet')).readHostSheet,
  unpackForms: async () => (await import('@/lib/triage/forms/unpack')).unpackForms,
  readUnitForm: async () => (await import('@/lib/triage/forms/read-form')).readFormFile,
  readFormAnswers: async () => (await withAnswers(import('@/lib/triage/forms/read-answers'))).readFormAnswers,
  writeForm: async () => (await import('@/lib/triage/forms/write-form')).writeForm,
  readChatFile: async () => (await import('@/lib/assistant/conversation/read-upload')).readUpload,
  readSkillUpload: async () => (await import('@/lib/assistant/skills/read-upload')).readUpload,
  findLinks: async () => (await import('@/lib/assistant/skills/links')).linksOfFiles,
  planText: async () => (await import('@/lib/assistant/planner/plan')).planText,
  readCatalog: async () => (await import('@/lib/platform/models/catalog/read-catalog')).readCatalog,
  importIntel: async () => (await import('@/lib/evidence/intel/import')).importUpload,
  searchLog: async () => (await import('@/lib/evidence/logs/search-file')).searchFile,
  composeReport: async () => (await import('@/lib/report/compose/report')).composeReport,
  writeDocx: async () => (await import('@/lib/report/document/render')).renderDocx,
  checkReport: async () => (await import('@/lib/report/gates/registry')).checkWritten,
  writeHostSheet: async () => (await import('@/lib/triage/cases/workbook')).writeHostSheet,
  writeRegister: async () => (await import('@/lib/report/register/sheet')).writeRegister,
  findTableLayouts: async () => (await import('@/lib/report/tables/find-layouts')).findLayouts,
  fillTable: async () => (await import('@/lib/report/tables/fill')).fillTable,
  writeZip: async () => (await import('fflate')).zipSync,
}

type Listed = { [Name in keyof typeof TASKS]: Awaited<ReturnType<(typeof TASKS)[Name]>> }

declare module '@/lib/platform/pool/pool' {
  interface Tasks extends Listed {}
}

workerpool.worker({
  task: (name: keyof Listed, args: unknown[]) =>
    serializeReply(async () => Reflect.apply(await TASKS[name](), undefined, args)),
})
