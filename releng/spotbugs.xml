<?xml version="1.0" encoding="UTF-8"?>
<FindBugsFilter>
  <!-- Columns of primitives are shared on purpose: a defensive copy would cost time per event. -->
  <Match>
    <Bug pattern="EI_EXPOSE_REP,EI_EXPOSE_REP2"/>
  </Match>
  <Match>
    <Class name="org.weft.flowgraph.Events"/>
    <Bug pattern="PA_PUBLIC_PRIMITIVE_ATTRIBUTE"/>
  </Match>
  <!-- The detector does not follow a loop whose condition compares doubles. -->
  <Match>
    <Or>
      <And><Class name="org.weft.model.Units"/><Method name="bytes"/></And>
      <And><Class name="org.weft.render.timeline.Axes"/><Method name="times"/></And>
      <And><Class name="org.weft.render.timeline.Shares"/><Method name="slice"/></And>
    </Or>
    <Bug pattern="IL_INFINITE_LOOP"/>
  </Match>
  <!-- The null checker makes an override of a library's method declare its parameters nullable. -->
  <Match>
    <Method name="~compareTo|encodeImage"/>
    <Bug pattern="NP_PARAMETER_MUST_BE_NONNULL_BUT_MARKED_AS_NULLABLE"/>
  </Match>
  <!-- JFreeChart's renderers define equals, and ours are never compared. -->
  <Match>
    <Class name="~org\.weft\.render\..*Chart\$.*"/>
    <Bug pattern="EQ_DOESNT_OVERRIDE_EQUALS"/>
  </Match>
  <!-- One method both writes and reads a directory; when it writes, its result is only a copy. -->
  <Match>
    <Class name="org.weft.flowgraph.Compressor"/>
    <Bug pattern="RV_RETURN_VALUE_IGNORED_INFERRED"/>
  </Match>
  <!-- One thread fills a writer; the batches that it hands to another are its no longer. -->
  <Match>
    <Class name="org.weft.model.input.Spool$Writer"/>
    <Bug pattern="AT_NONATOMIC_OPERATIONS_ON_SHARED_VARIABLE,AT_STALE_THREAD_WRITE_OF_PRIMITIVE"/>
  </Match>
</FindBugsFilter>
