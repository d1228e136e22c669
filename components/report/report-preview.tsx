// biome-ignore-all lint/suspicious/noArrayIndexKey: a document's parts have no identity beyond their order.

import { useTranslations } from 'next-intl'
import type { CSSProperties, ReactNode } from 'react'
import { present } from '@/lib/base/text'
import type { Attachment, Block, ReportModel } from '@/lib/report/document/model'
import type { Fonts } from '@/lib/triage/rules/letterhead'

/** The file holds every row; this many are enough to check the table's look. */
const ROWS_SHOWN = 200

const STAND_INS: Partial<Record<keyof Fonts, string>> = {
  body: 'FangSong, STFangsong',
  heading: 'SimHei, "Heiti SC", "Noto Sans CJK SC"',
  subheading: 'KaiTi, STKaiti',
}

function fontOf(fonts: Fonts, role: keyof Fonts): CSSProperties {
  const names = [
    JSON.stringify(fonts.latin),
    JSON.stringify(fonts[role]),
    STAND_INS[role],
    'SimSun, "Noto Serif CJK SC", serif',
  ]
  return { fontFamily: names.filter(Boolean).join(', ') }
}

/** The same model that the DOCX is rendered from, on white paper in either theme. */
export function ReportPreview({ model }: { model: ReportModel }): ReactNode {
  const { fonts, corner, signer, attachmentNote, imprint } = model
  return (
    <article
      lang={model.language === 'zh' ? 'zh-CN' : 'en'}
      style={fontOf(fonts, 'body')}
      className="mx-auto w-full min-w-0 max-w-[52rem] rounded-sm border bg-[#fff] p-[min(9%,4.75rem)] text-[#000] text-[15px] leading-[1.8] shadow-sm sm:text-[19px]"
    >
      {corner && (
        <p style={fontOf(fonts, 'heading')} className="mb-[1em] whitespace-pre-line">
          {present([corner.copyNumber, corner.secrecy, corner.urgency]).join('\n')}
        </p>
      )}
      <p
        style={fontOf(fonts, 'title')}
        className="text-center font-bold text-[#d00] text-[2.2em] leading-tight"
      >
        {model.mark}
      </p>
      <p className="mt-[2em] flex flex-wrap justify-between gap-x-4 border-[#d00] border-b-2 px-[1em] pb-1">
        <span className={signer ? undefined : 'mx-auto'}>{model.number}</span>
        {signer && (
          <span>
            {signer.label}
            <span style={fontOf(fonts, 'subheading')}>{signer.text}</span>
          </span>
        )}
      </p>
      <h2
        style={fontOf(fonts, 'title')}
        className="my-[1.3em] text-balance text-center font-bold text-[1.375em] leading-snug"
      >
        {model.title}
      </h2>
      <p>{model.recipient}</p>
      {model.body.map((block, index) => (
        <BodyBlock key={index} block={block} fonts={fonts} />
      ))}
      {attachmentNote && (
        <div className="mt-[1.8em] flex gap-1 pl-[2em]">
          <span className="shrink-0">{attachmentNote.label}</span>
          <span className="whitespace-pre-line">{attachmentNote.entries.join('\n')}</span>
        </div>
      )}
      <p className="mt-[3em] mr-[3em] ml-auto w-fit text-center">
        {model.signature.name}
        <br />
        {model.date}
      </p>
      <p className="indent-[2em]">{model.remark}</p>
      {model.attachments.map((attachment) => (
        <AttachmentTable key={attachment.label} attachment={attachment} fonts={fonts} />
      ))}
      <div className="mt-[3em] divide-y divide-[#000] border-[#000] border-y-2 text-[0.875em] *:px-[1em]">
        {imprint.copies && <p>{imprint.copies.label + imprint.copies.text}</p>}
        <p className="flex flex-wrap justify-between gap-x-4">
          <span>{imprint.printedBy}</span>
          <span>{imprint.printedOn}</span>
        </p>
      </div>
    </article>
  )
}

function BodyBlock({ block, fonts }: { block: Block; fonts: Fonts }): ReactNode {
  if (block.kind === 'heading') {
    return (
      <h3 style={fontOf(fonts, 'heading')} className="indent-[2em] font-medium">
        {block.text}
      </h3>
    )
  }
  return (
    <p className="text-justify indent-[2em]">
      {block.spans.map(({ style, text }, index) => (
        <span
          key={index}
          style={style === 'lead' ? fontOf(fonts, 'subheading') : undefined}
          className={style === 'strong' ? 'font-bold' : undefined}
        >
          {text}
        </span>
      ))}
    </p>
  )
}

function AttachmentTable({ attachment, fonts }: { attachment: Attachment; fonts: Fonts }): ReactNode {
  const t = useTranslations('report')
  const { label, title, columns, rows } = attachment
  const whole = columns.reduce((sum, { weight }) => sum + weight, 0)
  return (
    <section className="mt-[2em] border-[#bbb] border-t border-dashed pt-[2em]">
      <p style={fontOf(fonts, 'heading')}>{label}</p>
      <h3 style={fontOf(fonts, 'title')} className="my-[0.6em] text-center font-bold text-[1.375em]">
        {title}
      </h3>
      <table className="w-full table-fixed whitespace-pre-line text-[0.68em] leading-snug **:border-[#000] [&_:is(td,th)]:border [&_:is(td,th)]:p-1">
        <thead style={fontOf(fonts, 'heading')}>
          <tr>
            {columns.map(({ heading, weight }) => (
              <th key={heading} style={{ width: `${(100 * weight) / whole}%` }} className="font-medium">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, ROWS_SHOWN).map((row, index) => (
            <tr key={index}>
              {row.map((cell, column) => (
                <td key={column} style={{ textAlign: columns[column]?.align }}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > ROWS_SHOWN && (
        <p className="mt-2 text-center font-sans text-[#555] text-sm">
          {t('moreRows', { count: rows.length - ROWS_SHOWN })}
        </p>
      )}
    </section>
  )
}
