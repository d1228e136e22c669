import { deflateSync } from 'node:zlib'
import {
  CarriageReturn,
  Document,
  Math as Equation,
  Footer,
  MathRun,
  Packer,
  PageBreak,
  Paragraph,
  TextRun,
} from 'docx'
import { describe, expect, test } from 'vitest'
import { A, B, confirm, expectHosts, TITLE } from '@/test/confirmed-notice'
import { draw, noticeMail, noticePdf, pdfOf } from '@/test/notices'

describe('text that a file loses', () => {
  const page = (...cells) => deflateSync(cells.map((cell) => draw(...cell)).join('\n'))
  const HEADING = [
    ['漏洞名称', 70, 700],
    ['漏洞编号', 250, 700],
    ['影响版本', 420, 700],
  ]
  const FIRST = [
    ['Acme Gate注入漏洞', 70, 100],
    [A, 250, 100],
    ['1.1 - 1.4', 420, 100],
    ['2.1 - 2.6', 420, 82],
  ]
  const NEXT = [
    ['6.1 - 6.3', 420, 660],
    ['Acme Gate文件上传漏洞', 70, 620],
    [B, 250, 620],
    ['7.1 - 7.5', 420, 620],
  ]

  test.each([[[]], [HEADING]])('a row that a page cuts stays with its flaw (%#)', (repeated) =>
    expectHosts(pdfOf([page(...HEADING, ...FIRST), page(...repeated, ...NEXT)]), [
      '+1.2.0 +2.2.0 +6.2.0 -7.2.0',
      '-8.0.1 ?6.2.0 +7.2.0',
    ]),
  )

  test('a list clears none of its versions, wherever a line’s end cuts it', async () => {
    const list = '2.1.1-2.1.14、3.10.2至3.10.25、14.2.1及以上版本'
    for (let cut = 1; cut < list.length; cut++) {
      const [{ judge }] = await confirm(
        `${TITLE}\n影响版本：Acme Gate ${list.slice(0, cut)}\n${list.slice(cut)}`,
      )
      expect(judge('+2.1.9 +3.10.20 +15.0.1'), `after ${cut}`).not.toMatch(/[-∅]/)
    }
  })

  test('a number that a page cuts is no page number', () =>
    expectHosts(pdfOf([page(...HEADING, ...FIRST), page(['4', 420, 700], ...NEXT.slice(1))]), ['?2.9.0', '']))

  test('a version in a Word footer clears nobody', async () => {
    const children = [new Paragraph(TITLE), new Paragraph('影响版本：Acme Gate < 2.0')]
    const fileWith = (text) =>
      Packer.toBuffer(
        new Document({
          sections: [{ children, footers: { default: new Footer({ children: [new Paragraph(text)] }) } }],
        }),
      )
    await expectHosts(await fileWith('模板 1.3'), '-4.0.3')
    await expectHosts(await fileWith('注：4.0.3同样受影响。'), '?4.0.3')
  })

  test('a page without text clears nobody', async () => {
    const [{ match }] = await confirm(noticePdf([TITLE, '影响版本：Acme Gate < 2.0'], []))
    expect([match('1.0').status, match('3.0').status]).toEqual(['affected', 'unknown'])
    expect(match('3.0').reason.en).toContain('no text on page 2')
  })

  test.each([
    ['line break', () => new TextRun({ break: 1 })],
    ['carriage return', () => new TextRun({ children: [new CarriageReturn()] })],
    ['page break', () => new PageBreak()],
  ])('a %s in Word parts two ranges', async (_, cut) => {
    const list = new Paragraph({
      children: [new TextRun('影响版本：1.1.1 - 1.1.4'), cut(), new TextRun('2.1.1 - 2.1.6')],
    })
    const file = await Packer.toBuffer(
      new Document({ sections: [{ children: [new Paragraph(TITLE), list] }] }),
    )
    await expectHosts(file, '+1.1.4 -1.1.5 +2.1.2')
  })

  test('a picture beside the text of a PDF page clears nobody', async () => {
    const text = `${draw(TITLE, 70, 700)}\n${draw('影响版本：Acme Gate < 2.0', 70, 660)}`
    const pdf = (drawn) => pdfOf([deflateSync(`${text}\nq 300 0 0 90 70 500 cm ${drawn} Q`)])
    const image = '7 0 obj\n<</Subtype /Image/Width 1/Height 1/Length 1>>\nstream\nx\nendstream\nendobj\n'
    await expectHosts(pdf(''), '+1.0 -3.0')
    await expectHosts(pdf('BI /W 1 /H 1 /BPC 8 /CS /G ID x EI'), '+1.0 ?3.0')
    await expectHosts(Buffer.concat([pdf('/Picture Do'), Buffer.from(image)]), '+1.0 ?3.0')
  })

  test('a range that Word holds as an equation clears nobody', async () => {
    const equation = new Paragraph({ children: [new Equation({ children: [new MathRun('3.0≤v≤3.4')] })] })
    const children = [new Paragraph(TITLE), new Paragraph('影响版本：Acme Gate < 2.0'), equation]
    await expectHosts(await Packer.toBuffer(new Document({ sections: [{ children }] })), '+1.0 ?3.1')
  })

  test.each([
    ['<p>Acme Gate 2.1.1-2.1.4</p><img src="more.png">', '?4.0.3'],
    ['<iframe src="more.html"></iframe>', '?4.0.3'],
    ['<svg><text>Acme Gate 4.0.3</text></svg>', '+4.0.3'],
    ['<p>4.0.1<Acme Gate<4.0.9</p>', '+4.0.3'],
    ['<table><caption>Acme Gate 4.0.3也受影响</caption><tr><td>甲<td>乙</table>', '+4.0.3'],
  ])('a page that goes on with %s', (more, expected) =>
    expectHosts(`<p>${TITLE}</p><p>影响版本：</p><p>Acme Gate &lt; 2.0</p>${more}`, expected),
  )

  test('a picture on a page counts only where versions should be', async () => {
    const html = (before, after) =>
      `<p>${TITLE}</p>${before}<p>影响版本：</p><p>Acme Gate &lt; 2.0</p>${after}`
    await expectHosts(html('<img src="logo.png">', ''), '-3.0')
    await expectHosts(html('', '<img src="more.png">'), '?3.0')
  })
})

describe('a saved mail', () => {
  const HTML = [
    'Content-Type: text/html; charset=utf-8',
    '<p>已发现在野利用。</p><table><tr><td>影响版本<td>Acme Gate &lt; 2.0</table>',
  ]
  const attached = (name, content) => [
    `Content-Type: application/octet-stream\r\nContent-Disposition: attachment; filename="${name}"`,
    content,
  ]

  test('is read from its subject and its HTML', async () => {
    const [flaw] = await confirm(noticeMail(TITLE, HTML))
    expect([flaw.ids, flaw.exploited, flaw.judge('+1.0 -3.0')]).toEqual([[A], true, '+1.0 -3.0'])
  })

  test('clears nobody with a pasted picture', () =>
    expectHosts(noticeMail(TITLE, [HTML[0], `${HTML[1]}<p>请查收。</p><img src="cid:1">`]), '+1.0 ?3.0'))

  test('is read without the signs that quote it', () =>
    expectHosts(
      noticeMail(TITLE, [
        'Content-Type: text/plain; charset=utf-8',
        '> 影响版本：\n> Acme Gate < 2.0.1\n> 4.0.3',
      ]),
      '+1.0 +4.0.3 -4.0.4',
    ))

  test('is read with its attachment', () =>
    expectHosts(
      noticeMail(TITLE, HTML, attached('more.pdf', noticePdf(['影响版本：Acme Gate 3.0.0-3.0.4']))),
      '+3.0.1 -3.0.5',
    ))

  test('names an attachment that cannot be read, and clears nobody', async () => {
    const [{ match }] = await confirm(
      noticeMail(TITLE, HTML, attached('list.jpg', Buffer.from('ffd8ffe000', 'hex'))),
    )
    expect(match('3.0')).toMatchObject({
      status: 'unknown',
      reason: { en: expect.stringContaining('list.jpg') },
    })
  })
})
