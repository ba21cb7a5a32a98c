// What the language has built in. A primitive extends the one that it widens to.
final class $boolean {}
final class $double {}
final class $float extends $double {}
final class $long extends $float {}
final class $int extends $long {}
final class $char extends $int {}
final class $short extends $int {}
final class $byte extends $short {}

// An array of primitives is no array of objects, so each has a type of its own.
class $AnyArray<T> implements Serializable { int length; T $element; }
final class $Array<T> extends $AnyArray<T> { T[] clone(); }
final class $booleanArray extends $AnyArray<boolean> { boolean[] clone(); }
final class $doubleArray extends $AnyArray<double> { double[] clone(); }
final class $floatArray extends $AnyArray<float> { float[] clone(); }
final class $longArray extends $AnyArray<long> { long[] clone(); }
final class $intArray extends $AnyArray<int> { int[] clone(); }
final class $charArray extends $AnyArray<char> { char[] clone(); }
final class $shortArray extends $AnyArray<short> { short[] clone(); }
final class $byteArray extends $AnyArray<byte> { byte[] clone(); }

// The type of `a + b` and of the other arithmetic operators.
int $arithmetic(int a, int b);
long $arithmetic(long a, long b);
float $arithmetic(float a, float b);
double $arithmetic(double a, double b);
boolean $arithmetic(boolean a, boolean b);
String $arithmetic(String a, Object b);
String $arithmetic(Object a, String b);
