<?xml version="1.0" encoding="UTF-8"?>
<feature id="org.weft.feature" label="Weft" version="0.1.0.qualifier">
  <plugin id="org.weft.model" version="0.0.0"/>
  <plugin id="org.weft.flowgraph" version="0.0.0"/>
  <plugin id="org.weft.formats.otf2" version="0.0.0"/>
  <plugin id="org.weft.formats.paraver" version="0.0.0"/>
  <plugin id="org.weft.formats.paje" version="0.0.0"/>
  <plugin id="org.weft.formats.hdtrace" version="0.0.0"/>
  <plugin id="org.weft.formats.traceevent" version="0.0.0"/>
  <plugin id="org.weft.formats.csv" version="0.0.0"/>
  <plugin id="org.weft.analysis" version="0.0.0"/>
  <plugin id="org.weft.patterns" version="0.0.0"/>
  <plugin id="org.weft.diagnosis" version="0.0.0"/>
  <plugin id="org.weft.experiments" version="0.0.0"/>
  <plugin id="org.weft.render" version="0.0.0"/>
  <plugin id="org.weft.recorder" version="0.0.0"/>
  <plugin id="org.weft.cli" version="0.0.0"/>
  <plugin id="org.weft.ui" version="0.0.0"/>
  <plugin id="org.weft.ui.timeline" version="0.0.0"/>
  <plugin id="org.weft.ui.graph" version="0.0.0"/>
  <plugin id="org.weft.ui.tables" version="0.0.0"/>

  <!-- What the platform needs at run time and no manifest asks for. -->
  <plugin id="org.eclipse.equinox.launcher" version="0.0.0"/>
  <plugin id="org.eclipse.equinox.simpleconfigurator" version="0.0.0"/>
  <plugin id="org.eclipse.equinox.event" version="0.0.0"/>
  <plugin id="org.apache.felix.scr" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.workbench.swt" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.workbench.renderers.swt" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.workbench.addons.swt" version="0.0.0"/>
  <plugin id="org.eclipse.e4.core.di.extensions.supplier" version="0.0.0"/>
  <plugin id="org.eclipse.swt.svg" version="0.0.0"/>
  <plugin id="org.apache.batik.util" version="0.0.0"/>
  <plugin id="org.apache.batik.i18n" version="0.0.0"/>
  <plugin id="org.apache.batik.constants" version="0.0.0"/>
  <plugin id="org.apache.commons.lang3" version="0.0.0"/>
  <plugin id="org.apache.commons.commons-codec" version="0.0.0"/>
  <plugin id="de.rototor.pdfbox.graphics2d.imports" version="0.0.0"/>
  <plugin id="org.apache.xmlgraphics" version="0.0.0"/>
  <plugin id="org.eclipse.swt.gtk.linux.x86_64" os="linux" ws="gtk" arch="x86_64" version="0.0.0"/>
  <plugin id="org.eclipse.swt.win32.win32.x86_64" os="win32" ws="win32" arch="x86_64" version="0.0.0"/>
  <plugin id="org.eclipse.swt.cocoa.macosx.aarch64" os="macosx" ws="cocoa" arch="aarch64" version="0.0.0"/>
  <plugin id="org.eclipse.swt.cocoa.macosx.x86_64" os="macosx" ws="cocoa" arch="x86_64" version="0.0.0"/>
</feature>
