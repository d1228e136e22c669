import { strFromU8, unzipSync, zipSync } from 'fflate'
import { beforeAll, describe, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { db } from '@/lib/platform/db/client'
import { exportFormsZip } from '@/lib/report/forwarding/forms-zip'
import { setFacts } from '@/lib/triage/cases/change-case'
import { loadCase } from '@/lib/triage/cases/load-case'
import { FORM_LIMITS } from '@/lib/triage/forms/returned'
import { getNotice } from '@/lib/triage/notices/notices'
import { sendNotice } from '@/lib/triage/notices/send-notice'
import { addUnits, listUnits } from '@/lib/triage/units/units'
import { ok, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { FIRST_ROWS, fillReply, unzipForms } from '@/test/forms'
import { ANALYST } from '@/test/runs'
import { confirmNotice } from '@/test/sent-notice'
import { tell } from '@/test/story'
import { readSheets, workbook } from '@/test/workbooks'
import { importForms } from './import-batch'
import { listLateUnits } from './late-units'

useDatabase()
setUpApi()

const LEDGER = `所属单位,系统名称,主机,IP,产品,版本
东区,门户,east-1,192.0.2.1,Acme Gate,1.10
东区,门户,=east-2,192.0.2.2,Acme Gate,1.2
西区,办公,west-1,192.0.2.9,Borg Mail,1.0`
const ACME = 'Acme Gate'
let unitIds: string[] = []

beforeAll(async () => {
  await installBuiltIns()
  await addUnits(ANALYST, { text: '东区\n西区\n南区, it@south.example\n北区' })
  unitIds = (await listUnits()).map(({ id }) => id)
})

async function sent(due?: string) {
  const { id, runIds } = await confirmNotice({ ledger: LEDGER })
  await sendNotice(ANALYST, id, { unitIds, due })
  const download = async () => unzipForms((await exportFormsZip(id, { lang: 'zh' })).bytes)
  async function drop(files, options?) {
    const dropped = Object.entries(files).map(async ([fileName, bytes]) => ({ fileName, bytes: await bytes }))
    return (await importForms(ANALYST, id, await Promise.all(dropped), options)).files
  }
  const part = async (unit, flaw = 0) => (await loadCase(runIds[flaw])).units[unit]
  const said = (unit) =>
    Promise.all(runIds.map(async (_, flaw) => (await part(unit, flaw)).questions[0].answer?.finding))
  return { id, runIds, forms: await download(), download, drop, part, said }
}

const verdicts = (files) => files.map(({ state, problem }) => problem?.code ?? state)
const none = (form, rest = {}) => fillReply(form, { name: '王芳', phone: '0571-1234', rest: '否', ...rest })

it('a unit’s form has every flaw and its own hosts, as text, and a drop-down for each choice', async () => {
  const { forms } = await sent()
  const [flaws, hosts] = await readSheets(forms.东区)
  expect(flaws.rows[1]).toEqual(['填报单位', '东区', '反馈时限', '2099-04-24 17:00'])
  expect(flaws.rows.slice(FIRST_ROWS[0])).toEqual([
    ['1. Acme Gate flaw', 'Acme Gate\n< 2.0', '', 'Only with writes enabled', '2台主机受影响'],
    ['2. Borg Mail flaw', 'Borg Mail\n< 2.0'],
    ['3. Cobalt Wiki flaw', 'Cobalt Wiki\n< 2.0'],
  ])
  expect(hosts.rows.slice(FIRST_ROWS[1])).toEqual([
    ['1. Acme Gate flaw', '门户', 'east-1', '192.0.2.1', ACME, '版本1.10，受影响'],
    ['1. Acme Gate flaw', '门户', '=east-2', '192.0.2.2', ACME, '版本1.2，受影响'],
  ])
  const parts = Object.values(unzipSync(forms.东区))
    .map((bytes) => strFromU8(bytes))
    .join()
  expect(parts).not.toMatch(/west-1|西区|<f>/)
  const ranges = [...parts.matchAll(/sqref="([A-Z])\d/g)].map(([, column]) => column)
  expect(ranges.sort().join('')).toBe(`A${'C'.repeat(15)}FFFGI`)
})

it('a batch names each file that cannot go in, and takes the rest', async () => {
  const [{ id, forms, part, said }, other] = [await sent(), await sent()]
  const fixed = {
    host: 'east-1',
    status: '已修复',
    version: '2.10',
    measure: '升级',
    date: '2026/4/3',
    retestDate: '2026年4月5日',
  }
  const east = await none(forms.东区, {
    flaws: { [ACME]: { affected: '是', remediation: '否', hosts: [fixed] } },
  })
  const body = new FormData()
  for (const [name, bytes] of Object.entries({
    '西区.xlsx': east,
    'all.zip': zipSync({ 'in/南区.xlsx': await none(forms.南区), 'in/~$南区.xlsx': Buffer.from('lock') }),
    'untouched.xlsx': forms.北区,
    'other.xlsx': await none(other.forms.北区),
    'damaged.xlsx': east.slice(0, 900),
    'budget.xlsx': workbook({ A: { rows: [['a', 'b']] } }),
    'scan.pdf': '%PDF-1.7',
    'denial.xlsx': await none(forms.西区),
  })) {
    body.append('file', new File([bytes], name))
  }
  const causes = [
    'form-untouched',
    'form-of-another-notice',
    'damaged-file',
    'not-a-form',
    'not-a-form',
    'invalid-form',
  ]
  const { files } = await ok(`POST /notices/${id}/forms/preview`, { body })
  expect(verdicts(files)).toEqual(['ready', 'ready', ...causes])
  expect([files[0].unit.name, files[1].fileName]).toEqual(['东区', 'all.zip/in/南区.xlsx'])
  expect(files[0].flaws[0].changes.map(({ en }) => en)).toEqual([
    'affected',
    'not all fixed',
    'east-1: fixed',
  ])
  expect(files[7].problem.message.en).toMatch(/F7 Borg Mail flaw.*west-1.*justification/)
  expect(await said(0)).toEqual([undefined, undefined, undefined])

  expect(verdicts((await ok(`POST /notices/${id}/forms`, { body })).files)).toEqual([
    'imported',
    'imported',
    ...causes,
  ])
  expect(await Promise.all([0, 1, 2].map(said))).toEqual([
    ['yes', 'no', 'no'],
    Array(3).fill(undefined),
    ['no', 'no', 'no'],
  ])
  const { hosts, questions } = await part(0)
  expect(hosts).toMatchObject([
    {
      status: 'fixed',
      system: '门户',
      version: '2.10',
      measure: '升级',
      date: '2026-04-03',
      retestDate: '2026-04-05',
    },
    { status: 'affected', version: '1.2' },
  ])
  expect(questions[0].answer.by).toBe('王芳 0571-1234（经反馈表）')
  expect(await db().noticeUnit.findFirst({ where: { noticeId: id, unitId: unitIds[0] } })).toMatchObject({
    respondentName: '王芳',
    respondentPhone: '0571-1234',
  })
  expect(verdicts((await ok(`POST /notices/${id}/forms`, { body })).files)).toEqual([
    'unchanged',
    'unchanged',
    ...causes,
  ])
})

it('a host on record is cleared by a justification, and never by a deleted row or a blank', async () => {
  const { forms, drop, part, said } = await sent()
  const edit = ([, hosts]) => hosts.rows.splice(FIRST_ROWS[1])
  const east = async (reply) =>
    verdicts(await drop({ a: none(forms.东区, { flaws: { [ACME]: reply }, edit }) }))
  const statuses = async () => (await part(0)).hosts.map(({ status }) => status)
  for (const justification of ['', '无', '不涉及'])
    expect(await east({ affected: '否', justification })).toEqual(['invalid-form'])
  expect(await east({ affected: '是', remediation: '是' })).toEqual(['invalid-form'])
  expect(await east({})).toEqual(['imported'])
  expect([await said(0), await statuses()]).toEqual([
    [undefined, 'no', 'no'],
    ['affected', 'affected'],
  ])
  expect(await east({ affected: '否', justification: '未启用写入功能' })).toEqual(['imported'])
  expect([await said(0), await statuses()]).toEqual([
    ['no', 'no', 'no'],
    ['not_affected', 'not_affected'],
  ])
})

it('of a unit’s two forms neither goes in until one is chosen, and a copy goes in once', async () => {
  const { forms, drop, said } = await sent()
  const files = {
    a: none(forms.南区),
    b: none(forms.南区, { flaws: { [ACME]: { affected: '是' } } }),
    blank: forms.南区,
    c: none(forms.北区),
    copy: none(forms.北区),
  }
  expect(verdicts(await drop(files))).toEqual([
    'form-repeated',
    'form-repeated',
    'form-untouched',
    'imported',
    'unchanged',
  ])
  expect(await said(2)).toEqual([undefined, undefined, undefined])
  expect(await drop(files, { only: 1 })).toMatchObject([{ fileName: 'b', state: 'imported' }])
  expect(verdicts(await drop(files)).slice(0, 2)).toEqual(['form-repeated', 'unchanged'])
  expect(await said(2)).toEqual(['yes', 'no', 'no'])
  await expect(drop(files, { reason: 'For all of them' })).rejects.toMatchObject({ code: 'invalid-input' })
})

it('a form from before a correction or a later answer is out of date, and a new one is not', async () => {
  const { runIds, forms, download, drop, said } = await sent()
  await tell(runIds[0], unitIds[3], 'asset', { finding: 'unknown' })
  expect(verdicts(await drop({ north: none(forms.北区) }))).toEqual(['form-outdated'])
  await setFacts(ANALYST, runIds[2], { ...(await loadCase(runIds[2])).facts, versions: '< 3.0' })
  const [south] = await drop({ south: none(forms.南区) })
  expect(south).toMatchObject({
    state: 'held',
    problem: { message: { en: expect.stringContaining('Cobalt Wiki flaw was corrected') } },
  })
  expect(await said(2)).toEqual([undefined, undefined, undefined])
  await drop({ south: none(forms.南区) }, { reason: 'The other two stand' })
  expect(await said(2)).toEqual(['no', 'no', undefined])
  const fresh = await download()
  const files = { old: none(forms.北区), north: none(fresh.北区), south: none(fresh.南区) }
  expect(verdicts(await drop(files))).toEqual(['form-outdated', 'imported', 'imported'])
  expect([await said(2), await said(3)]).toEqual(Array(2).fill(['no', 'no', 'no']))
})

describe('a form as a clerk returns it', () => {
  const reply = {
    affected: '是',
    exposure: '是',
    traces: { finding: '否', checked: '4月日志' },
    hosts: [
      { host: 'east-1', status: '已修复', version: '2.1', date: '2026-04-03' },
      { host: 'new-1', status: '受影响' },
    ],
  }
  let notice: Awaited<ReturnType<typeof sent>>
  const preview = async (edit, own = reply, rest = '否') =>
    (
      await notice.drop(
        { a: none(notice.forms.东区, { flaws: { [ACME]: own }, rest, edit }) },
        { preview: true },
      )
    )[0]
  const eachTable = (change) => (sheets) => {
    for (const [at, first] of FIRST_ROWS.entries()) change(sheets[at].rows, first)
  }
  let clean: unknown
  beforeAll(async () => {
    notice = await sent()
    clean = (await preview(undefined)).flaws
  })

  it.each([
    ['sorted', eachTable((rows, first) => rows.push(...rows.splice(first).sort().reverse()))],
    [
      'with rows and a column put in',
      eachTable((rows) =>
        rows.splice(0, rows.length, ['附件2'], ...rows.flatMap((row) => [['', ...row], []])),
      ),
    ],
    ['with a line for the seal', eachTable((rows) => rows.push(['单位负责人（盖章）：']))],
    [
      'with its sheets renamed and turned round',
      (sheets) => sheets.reverse().map((sheet, at) => Object.assign(sheet, { name: `S${at}` })),
    ],
    ['with 无 under the hosts', ([, hosts]) => hosts.rows.push(['无', '', '无', '/'])],
    ['with a host’s flaw given by its number', ([, hosts]) => hosts.rows.at(-1).splice(0, 1, 1)],
    [
      'with a date that Excel has taken over',
      ([, hosts]) => hosts.rows[3].splice(10, 1, { value: 46115, format: 14 }),
    ],
  ])('reads the same %s', async (_, edit) => {
    const file = await preview(edit)
    expect(file).toMatchObject({ state: 'ready', respondent: { name: '王芳', phone: '0571-1234' } })
    expect(file.flaws).toEqual(clean)
  })

  it.each([
    ['有', '无'],
    ['涉及', '不涉及'],
    ['受影响', '未使用'],
    [' ＹＥＳ ', '否。'],
  ])('reads %s and %s as yes and no', async (affected, rest) => {
    expect((await preview(undefined, { ...reply, affected }, rest)).flaws).toEqual(clean)
  })

  it('may say 不涉及 all the way down, but “/” is no answer', async () => {
    const edit = ([, , details]) => details.rows.slice(8).map((row) => row.fill('不涉及', 2, 6))
    expect((await preview(edit)).flaws.map(({ affected }) => affected)).toEqual(['yes', 'no', 'no'])
    expect((await preview(undefined, reply, '/')).flaws.map(({ affected }) => affected)).toEqual([
      'yes',
      null,
      null,
    ])
  })

  it.each([
    [
      'a neighbour’s name',
      ([flaws]) => flaws.rows[1].splice(1, 1, '西区'),
      /made for 东区, but now names “西区”/,
    ],
    ['a host of no flaw', ([, hosts]) => hosts.rows.push(['', '', 'db-1']), /A7 this names none/],
    ['a flaw answered two ways', ([flaws]) => flaws.rows.push(flaws.rows[6].with(5, '是')), /F9 another row/],
    ['the hosts’ headings gone', ([, hosts]) => hosts.rows.splice(2, 1), /涉及主机 this sheet’s headings/],
  ])('is refused with %s', async (_, edit, cause) => {
    expect(await preview(edit)).toMatchObject({
      state: 'refused',
      problem: { message: { en: expect.stringMatching(cause) } },
    })
  })

  it('has what was added to it named as unread', async () => {
    const edit = (sheets) => {
      sheets[0].rows[4][9] = '领导意见'
      sheets[0].rows[5][9] = '同意'
      sheets.push({ name: '说明', rows: [['见附件']] })
    }
    expect((await preview(edit)).notes.map(({ zh }) => zh)).toEqual([
      '未读取 反馈表!J5 领导意见 所在的列。',
      '未读取工作表“说明”。',
    ])
  })
})

it('a zip from Chinese Windows keeps its names, and one past the limits is refused', async () => {
  const { id, forms, drop } = await sent()
  const zip = Buffer.from(zipSync({ 'XXXX.xlsx': await none(forms.南区) }, { level: 0 }))
  const inGbk = Buffer.from(zip.toString('latin1').replaceAll('XXXX.xlsx', '\xc4\xcf\xc7\xf8.xlsx'), 'latin1')
  expect(await drop({ 'a.zip': inGbk })).toMatchObject([{ fileName: 'a.zip/南区.xlsx', state: 'imported' }])
  const many = Array.from({ length: FORM_LIMITS.files + 1 }, (_, at) => [`${at}.xlsx`, new Uint8Array()])
  await expect(drop({ 'a.zip': zipSync(Object.fromEntries(many)) })).rejects.toMatchObject({
    code: 'too-many-files',
  })
  const large = zipSync({ 'a.xlsx': new Uint8Array(FORM_LIMITS.batchBytes + 1) }, { level: 1 })
  await expect(drop({ 'a.zip': large })).rejects.toMatchObject({ code: 'archive-too-large' })
  await refused(send(`POST /notices/${id}/forms`, { json: {} }), 400, 'invalid-upload')
})

it('the list of late units has those with anything open, and whom to call', async () => {
  const { id, forms, drop } = await sent('2020-01-02T17:00')
  const respondent = { name: '李雷', phone: '8800' }
  await drop({ a: none(forms.东区, { ...respondent, flaws: { [ACME]: {} } }), b: none(forms.北区) })
  const { text } = await listLateUnits(await getNotice(id), 'zh')
  expect(text.split('\n')).toEqual([
    '《Three flaws》以下3个单位已逾期未完成反馈（时限：2020年1月2日17时），请尽快反馈：',
    '1. 东区（部分反馈；李雷 8800）',
    '2. 西区',
    expect.stringMatching(/^3\. 南区（.*it@south\.example）$/),
  ])
})
