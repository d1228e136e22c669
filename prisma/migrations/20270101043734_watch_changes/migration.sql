-- AlterTable
ALTER TABLE "WatchFlag" ADD COLUMN     "flawIds" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "rank" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "triaged" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "IntelChange" (
    "serial" BIGSERIAL NOT NULL,
    "source" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "aliases" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "IntelChange_pkey" PRIMARY KEY ("serial")
);

-- CreateTable
CREATE TABLE "WatchedFlaw" (
    "id" TEXT NOT NULL,
    "keys" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "assets" TEXT NOT NULL DEFAULT '',
    "due" INTEGER NOT NULL,

    CONSTRAINT "WatchedFlaw_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "WatchedTriage" (
    "runId" TEXT NOT NULL,
    "ids" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "keys" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "assets" TEXT NOT NULL DEFAULT '',
    "due" INTEGER NOT NULL,
    "evidence" BOOLEAN NOT NULL,
    "rules" BOOLEAN NOT NULL,

    CONSTRAINT "WatchedTriage_pkey" PRIMARY KEY ("runId")
);

-- CreateIndex
CREATE INDEX "WatchedFlaw_due_id_idx" ON "WatchedFlaw"("due", "id");

-- CreateIndex
CREATE INDEX "WatchedTriage_due_idx" ON "WatchedTriage"("due");

-- CreateIndex
CREATE INDEX "WatchFlag_vulnerabilityId_idx" ON "WatchFlag"("vulnerabilityId");

-- The watch no longer goes by these. Its first sweep under this release's rules matches every stored record.
DELETE FROM "Setting" WHERE key IN ('intel-changed', 'watch-kev');
