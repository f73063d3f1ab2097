package org.weft.diagnosis.overheads;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.weft.analysis.Finding;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.model.Units;

/** Finds the MPI functions that take long although their partners are known and ready. */
final class TransferFindings {
  /** Moving data is what MPI is for, so its threshold is higher than that of waiting. */
  private static final double MIN_FRACTION = 0.1;

  private TransferFindings() {}

  static Stream<Finding> find(Ledger ledger) {
    Trace trace = ledger.trace;
    Map<String, Account> accountsByFunction = new TreeMap<>();
    ledger
        .getWorkerAccounts()
        .forEach((path, account) -> {
          CallPath call = trace.mpiCall(path);
          if (call.depth() > 0) {
            Account sum = accountsByFunction.computeIfAbsent(trace.name(call), _ -> new Account());
            sum.add(account);
            sum.call(call == path ? account.calls() : 0);
          }
        });
    double minSeconds =
        MIN_FRACTION * trace.seconds(ledger.scope.ticks()) * ledger.scope.ranks().size();
    return accountsByFunction.entrySet().stream()
        .filter(entry -> entry.getValue().getCommunicationTransferSeconds() > minSeconds)
        .map(entry -> createFinding(entry.getKey(), entry.getValue()));
  }

  private static Finding createFinding(String function, Account account) {
    double seconds = account.getCommunicationTransferSeconds();
    return new Finding(
        "transfer",
        function + " takes long, apart from waiting for partners",
        seconds,
        account.place(),
        List.of(function),
        "Without that waiting, "
            + Units.count(account.calls(), "call")
            + (account.calls() == 1 ? " takes " : " take ")
            + Units.seconds(seconds)
            + ", "
            + Units.seconds(seconds / Math.max(1, account.calls()))
            + " on average.",
        "Check that no two ranks share a core. If none do, make fewer of these calls, or move less data in them.");
  }
}
