/** The verdict with its consequences: the ledger, cases and approvals, each change in one transaction. */
import { BadInput } from "../home/errors.ts";
import type { Home } from "../home/home.ts";
import { redact, redactHeld } from "../home/secrets.ts";
import { type Clock, HOUR, MINUTE } from "../home/time.ts";
import {
  addApproval,
  type Approval,
  approvalById,
  closeApproval,
  markApproved,
  markUnshown,
  openApprovalFor,
  openApprovals,
  overdueApprovals,
  type PausedCall,
} from "./approval_table.ts";
import { caseIdOf, closeCase, type Matter, openCase } from "./cases.ts";
import type { Intent } from "./intent.ts";
import { appendToLedger, decisionId, type Details, forTheRecord, hashOf, type Kind } from "./ledger.ts";
import { type Footing, type Policy, policyOf } from "./policy.ts";
import { addScope, listScopes, removeScope, type StoredScope } from "./scopes.ts";
import { judge, type Verdict } from "./verdict.ts";

export interface Request {
  intent: Intent;
  /** The exact action, as the owner would be shown it. An approval covers this and nothing else. */
  action: string;
  call?: PausedCall;
  /** Whether to ask the owner if it may not go ahead. */
  asks: boolean;
  /** The approval under which the host now runs a call. A model that repeats its call has none. */
  under?: string;
  /** As it is at this moment, for a routine's step. */
  footing?: Footing;
}

export interface Decided extends Verdict {
  decisionId: string;
  /** The approval that it now waits for, or that it has used up. */
  approval?: string;
}

export type Answer = "approve" | "always" | "deny";

/** A chat with this many requests waiting can make no more, so that nobody can bury the owner in them. */
const MAX_WAITING = 10;

/** However late an approval comes, there is this long to act on it. */
const TIME_TO_RUN_MS = 10 * MINUTE;

const WHILE_TAINTED = "Take care: untrusted text has been read, and may be what asked for this.";

export class Gate {
  readonly #policy: Policy;

  constructor(private readonly home: Home, private readonly clock: Clock) {
    this.#policy = policyOf(home);
  }

  decide(request: Request): Decided {
    return this.decideAll([request])[0];
  }

  /** All are judged before the transaction, so that a long command line holds up no other process. */
  decideAll(requests: Request[]): Decided[] {
    const { store } = this.home;
    const judged = requests.map(({ intent, call, footing }) =>
      judge(intent, { ...this.#policy, scopes: call ? listScopes(store, call.chat) : [], footing })
    );
    return store.transaction(() => {
      this.expire();
      return requests.map((request, i) => this.#settle(request, judged[i]));
    });
  }

  /** Records how a call that went ahead ended. */
  recordOutcome(decision: string, outcome: "done" | "failed" | "interrupted" | "undone", call: Details): void {
    this.#append("outcome", { decision_id: decision, outcome, ...call });
  }

  /** Takes the owner's answer. The caller has made sure that it is the owner's, and `via` says how it came. */
  answer(id: string, answer: Answer, via: string): Approval {
    const { store } = this.home;
    this.expire();
    return store.transaction(() => {
      const approval = approvalById(store, id);
      if (!approval) throw new BadInput(`There is no request ${id}.`);
      const { state, scopes, call } = approval;
      if (state !== "pending" && !(state === "approved" && answer === "deny")) {
        throw new BadInput(`${approval.id} ${STATES[state]}.`);
      }
      if (answer === "always" && !(scopes && call)) {
        throw new BadInput(`${approval.id} can be approved only once: it is not narrow enough to allow always.`);
      }
      if (answer === "always") scopes!.forEach((scope) => addScope(store, call!.chat, scope));
      if (answer === "deny") closeApproval(store, approval.id, "denied");
      else markApproved(store, approval.id, Math.max(approval.expiresAt, this.clock() + TIME_TO_RUN_MS));
      closeCase(store, approval.caseId, answer === "deny" ? "resolved" : "overridden");
      this.#note(approval, { approve: "approved", always: "always", deny: "denied" }[answer], via);
      return approval;
    });
  }

  revoke(id: string, via: string): StoredScope {
    return this.home.store.transaction(() => {
      const scope = removeScope(this.home.store, id);
      if (!scope) throw new BadInput(`Nothing is always allowed as ${id}.`);
      const { tool, target, chat } = scope;
      this.#append("approval", { event: "revoked", via, tool, target, chat });
      return scope;
    });
  }

  /** The requests that wait for the owner, in one chat or in all. */
  waiting(chat?: string): Approval[] {
    this.expire();
    return openApprovals(this.home.store, chat).filter(({ state }) => state === "pending");
  }

  expire(): void {
    const { store } = this.home;
    store.transaction(() => {
      for (const approval of overdueApprovals(store, this.clock())) {
        closeApproval(store, approval.id, "expired");
        closeCase(store, approval.caseId, "expired");
        this.#note(approval, "expired");
      }
    });
  }

  #settle(request: Request, verdict: Verdict): Decided {
    const { store } = this.home;
    const { intent, action, call, under } = request;
    if (verdict.cleared || verdict.decision === "refuse_l3") return this.#record(request, verdict, { approval: under });
    const fingerprint = hashOf(JSON.stringify([action, call]));
    const open = openApprovalFor(store, fingerprint);
    if (open?.state !== "approved" || (call && open.id !== under)) {
      return this.#hold(request, verdict, fingerprint, open);
    }
    closeApproval(store, open.id, "used");
    return this.#record(request, judge({ ...intent, confirmed: true }, this.#policy), { approval: open.id });
  }

  #hold(request: Request, verdict: Verdict, fingerprint: string, open?: Approval): Decided {
    const { store, secrets, config } = this.home;
    const { intent, action, call, asks } = request;
    if (!asks && verdict.decision !== "pause_l2") return this.#record(request, verdict, {});
    const matter = this.#matterOf(verdict);
    const caseId = caseIdOf(matter);
    openCase(store, caseId, matter, this.clock());
    const decided = this.#record(request, verdict, { case_id: caseId, approval: open?.id });
    if (open) markUnshown(store, open.id);
    if (open || !asks || (call && openApprovals(store, call.chat).length >= MAX_WAITING)) return decided;
    const approval = addApproval(store, fingerprint, {
      decisionId: decided.decisionId,
      caseId,
      expiresAt: Math.round(this.clock() + config.gate.approval_hours * HOUR),
      action: redactHeld(action, secrets),
      reason: intent.tainted ? `${decided.reason} ${WHILE_TAINTED}` : decided.reason,
      scopes: verdict.scopes,
      call,
    });
    this.#note(approval, "requested");
    return { ...decided, approval: approval.id };
  }

  #matterOf({ trigger, type, target }: Verdict): Matter {
    const { secrets } = this.home;
    return { trigger_type: trigger, action_type: forTheRecord(type, secrets), target: forTheRecord(target, secrets) };
  }

  #record({ intent, call }: Request, verdict: Verdict, more: { case_id?: string; approval?: string }): Decided {
    const { decision, trigger, reason, type, target, targetClass } = verdict;
    const id = this.#append("verdict", {
      decision,
      trigger_type: trigger,
      reason,
      action_type: type,
      target,
      target_class: targetClass,
      goal: intent.goal,
      command: intent.command,
      urgency: intent.urgency,
      tainted: intent.tainted || undefined,
      confirmed_by_human: intent.confirmed || undefined,
      tool: call?.tool,
      chat: call?.chat,
      ...more,
    });
    const [safeReason, safeTarget] = [reason, target].map((text) => redact(text, this.home.secrets));
    return { ...verdict, reason: safeReason, target: safeTarget, decisionId: decisionId(id), approval: more.approval };
  }

  #note({ id, decisionId, caseId, call, action }: Approval, event: string, via?: string): void {
    const about = { approval: id, decision_id: decisionId, case_id: caseId, tool: call?.tool, chat: call?.chat };
    this.#append("approval", { event, ...about, via, action: event === "requested" ? action : undefined });
  }

  #append(kind: Kind, details: Details): number {
    return appendToLedger(this.home.store, this.home.secrets, { time: this.clock(), kind, details });
  }
}

const STATES = {
  approved: "is approved already",
  used: "was approved already, and has been used",
  denied: "was denied. If you want it after all, ask for it again",
  expired: "has expired, and nothing was done. If you still want it, ask for it again",
};
