import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { ChangedSince, EditionDetails } from '@/components/report/edition/edition-details'
import { EditionPages } from '@/components/report/edition/edition-pages'
import { EditionSteps } from '@/components/report/edition/edition-steps'
import { SealedCopies } from '@/components/report/edition/sealed-copies'
import { UnsavedWording } from '@/components/report/edition/wording-form'
import { ReportPreview } from '@/components/report/report-preview'
import { ScrollBox } from '@/components/ui/scroll-box'
import { authorKeyOf } from '@/lib/engine/library/revisions'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import { allowsSelfApproval, hasApprover, mayApprove } from '@/lib/report/editions/review'
import type { EditionView } from '@/lib/report/editions/view'
import { findLibreOffice } from '@/lib/report/files/pdf'
import * as actions from './actions'

/** An edition beside what there is to do with it. `inset` is for a page that has more on it; `children` go below the steps. */
export async function EditionPanel({
  actor,
  view: { model, ...edition },
  inset,
  children,
}: {
  actor: Actor
  view: EditionView
  inset?: boolean
  children?: ReactNode
}): Promise<ReactNode> {
  const t = await getTranslations('editions')
  const { id, noticeId, state, language, version, authorKeys } = edition
  const isAnalyst = hasRole(actor, 'analyst')
  const authors = state === 'draft' ? [...authorKeys, authorKeyOf(actor)] : authorKeys
  const hasPdf = findLibreOffice() !== null
  const first = (submit: boolean) => actions.writeFirstEditionAction.bind(null, noticeId ?? '', submit)
  const preview = <ReportPreview model={model} />
  return (
    <div className="grid items-start gap-5 lg:grid-cols-[minmax(0,1fr)_23rem]">
      <div className="min-w-0 space-y-4 lg:order-last">
        <UnsavedWording edition={edition} />
        <ChangedSince changes={edition.changedSince} />
        {isAnalyst && state !== 'issued' && (
          <EditionSteps
            edition={edition}
            mayApprove={mayApprove(actor, edition, await allowsSelfApproval())}
            alone={!(await hasApprover(authors))}
            actions={{
              write: id ? actions.writeEditionAction.bind(null, id) : first(false),
              submit: id ? actions.submitEditionAction.bind(null, id) : first(true),
              decide: actions.decideEditionAction.bind(null, id),
              approveOwn: hasRole(actor, 'admin') ? actions.approveOwnEditionAction.bind(null, id) : null,
              issue: actions.issueEditionAction.bind(null, id),
              discard: actions.discardEditionAction.bind(null, id),
            }}
          />
        )}
        {state === 'issued' && (
          <SealedCopies
            editionId={id}
            copies={edition.sealedCopies}
            remove={isAnalyst ? actions.removeSealedCopyAction : null}
          />
        )}
        {children}
        {!inset && <EditionDetails edition={edition} />}
      </div>
      <EditionPages
        key={`${id} ${version}`}
        fileUrl={id ? `/api/v1/editions/${id}/file` : `/api/v1/notices/${noticeId}/report?lang=${language}`}
        pdfUrl={id && hasPdf ? `/api/v1/editions/${id}/pdf` : null}
        hint={hasPdf ? null : t('noPdf')}
      >
        {inset ? <ScrollBox className="max-h-[85dvh] rounded-sm">{preview}</ScrollBox> : preview}
      </EditionPages>
    </div>
  )
}
