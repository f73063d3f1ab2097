package org.weft.tests.support;

import java.awt.Frame;
import java.awt.datatransfer.DataFlavor;
import java.awt.datatransfer.Transferable;
import java.awt.dnd.DnDConstants;
import java.io.File;
import java.util.List;

/** Stands in for a file manager: a window of another process and toolkit, to drag a file from. */
public record DragSource(File file) implements Transferable {
  static void main(String[] arguments) {
    Frame frame = new Frame("Files");
    frame.setBounds(1300, 150, 200, 150);
    java.awt.dnd.DragSource.getDefaultDragSource()
        .createDefaultDragGestureRecognizer(
            frame,
            DnDConstants.ACTION_COPY_OR_MOVE,
            drag -> drag.startDrag(null, new DragSource(new File(arguments[0]))));
    frame.setVisible(true);
  }

  @Override
  public DataFlavor[] getTransferDataFlavors() {
    return new DataFlavor[] {DataFlavor.javaFileListFlavor};
  }

  @Override
  public boolean isDataFlavorSupported(DataFlavor flavor) {
    return flavor.isFlavorJavaFileListType();
  }

  @Override
  public Object getTransferData(DataFlavor flavor) {
    return List.of(file);
  }
}
