import { useTranslations } from 'next-intl'
import type { ComponentProps, ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { latePart, useLatePart } from '@/components/ui/late-part'
import { Link } from '@/components/ui/link'
import { type Outcome, UNREACHABLE } from '@/components/ui/outcome'
import type { NoticeReview } from './notice-review'
import type { Review } from './use-review'

/** It brings the matching rules and their table of characters, which the rest of the home page has no use for. */
const reviewPart = latePart(() => import('./notice-review'))

function LateReview(props: ComponentProps<typeof NoticeReview>): ReactNode {
  const t = useTranslations('notices')
  const part = useLatePart(reviewPart)
  if (part === null) return <Callout>{t('opening')}</Callout>
  if (part !== 'failed') return <part.NoticeReview {...props} />
  return (
    <div className="space-y-3">
      <FailureNote failure={UNREACHABLE} />
      <Button onClick={() => location.reload()}>{t('tryAgain')}</Button>
    </div>
  )
}

/** The notice whose turn it is, or why it can no longer be confirmed. */
export function OpenReview({
  review,
  model,
  onConfirm,
  children,
}: {
  review: Review
  model: string | null
  onConfirm: (noticeId: string, confirmation: object) => Promise<Outcome>
  children: ReactNode
}): ReactNode {
  const t = useTranslations('notices')
  if (!review.current) return null
  const { id, typed, notice, failure } = review.current
  if (notice && !notice.confirmed) {
    return (
      <LateReview
        key={id}
        notice={notice}
        model={model}
        typed={typed}
        onConfirm={(confirmation) => review.confirm(() => onConfirm(id, confirmation))}
        onDiscard={review.close}
      >
        {children}
        {review.others > 0 && <Callout>{t('moreWaiting', { count: review.others })}</Callout>}
      </LateReview>
    )
  }
  if (!notice && !failure) return <Callout>{t('opening')}</Callout>
  const isGone = failure?.code === 'notice-not-found'
  return (
    <div className="space-y-3">
      {notice && (
        <Callout>
          {t('confirmedMeanwhile')}{' '}
          <Link href={`/notices/${id}`} className="text-accent underline">
            {t('openIt')}
          </Link>
        </Callout>
      )}
      {isGone ? <Callout tone="warning">{t('expired')}</Callout> : <FailureNote failure={failure} />}
      <div className="flex gap-2">
        {failure && !isGone && <Button onClick={review.retry}>{t('tryAgain')}</Button>}
        <Button onClick={review.close}>{t('discard')}</Button>
      </div>
    </div>
  )
}
