'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useRunActions } from '@/components/triage/run/run-actions'
import { ActionForm } from '@/components/ui/action-form'
import { Card } from '@/components/ui/card'
import { DialogButton } from '@/components/ui/dialog'
import { DetailsList } from '@/components/ui/lists'
import type { Notice } from '@/lib/triage/rules/case'
import { NoticeFields, noticeOf } from './notice-fields'

export function NoticeCard({ notice, editable }: { notice: Notice; editable: boolean }): ReactNode {
  const t = useTranslations()
  const { setNotice, drafts } = useRunActions()
  const edit = (
    <DialogButton size="small" variant="ghost" label={t('common.edit')} title={t('notice.title')}>
      <ActionForm draft={`${drafts}.notice`} action={(values) => setNotice(noticeOf(values))}>
        <NoticeFields notice={notice} />
      </ActionForm>
    </DialogButton>
  )
  return (
    <Card title={t('notice.title')} actions={editable && edit}>
      {Object.values(notice).some(Boolean) ? (
        <DetailsList
          rows={[
            [t('notice.heading'), notice.title],
            [t('notice.issuer'), notice.issuer],
            [t('notice.number'), notice.number],
            [t('notice.rating'), notice.rating && t(`notice.ratings.${notice.rating}`)],
            [t('notice.deadline'), notice.deadline?.replace('T', ' ')],
            [t('notice.exploited'), notice.exploited && t('common.yes')],
          ]}
        />
      ) : (
        <p className="text-muted">{t('notice.none')}</p>
      )}
    </Card>
  )
}
