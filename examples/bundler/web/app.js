document.write("Hello");
